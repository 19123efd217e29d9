"""Starting a local Ray that talks to nobody, or joining a cluster."""

from __future__ import annotations

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any
from unittest import mock

from ..errors import ArgthreadError

_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_BACKEND_LOG_LEVEL": "fatal",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
    "RAY_IGNORE_UNHANDLED_ERRORS": "1",  # a task that Ray retries is no error of the run
}
_VISIBLE_GPUS = "CUDA_VISIBLE_DEVICES"
# Despite its name, this is what binds Ray to the loopback interface on Linux too.
_LOCAL = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def require_ray() -> None:
    if not all(map(find_spec, ("ray", "pyarrow", "pandas"))):
        raise ArgthreadError(
            '--engine ray needs Ray Data: pip install "spacy-argthread[ray]", or in a clone '
            'pip install ".[ray]"'
        )


@contextmanager
def connected(address: str | None, n_cpus: int | None, gpu_id: int = -1) -> Iterator[Any]:
    """Yield the `ray` module. Ray reads its settings when it is first imported."""
    with (
        mock.patch.dict(
            os.environ, _SETTINGS | ({} if address else _local_settings(n_cpus, gpu_id))
        ),
        warnings.catch_warnings(),
    ):
        import ray

        warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
        quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
        try:
            if address:
                ray.init(address, **quiet)
            else:
                with _without_api_server():
                    ray.init("local", num_cpus=n_cpus, _node_ip_address="127.0.0.1", **quiet)
        except Exception as error:  # a start that times out raises nothing narrower
            wanted = f"join the Ray cluster at {address}" if address else "start Ray"
            raise ArgthreadError(f"cannot {wanted}: {error}") from error
        try:
            _configure_data()
            yield ray
        finally:
            ray.shutdown()


def _local_settings(n_actors: int | None, gpu_id: int) -> dict[str, str]:
    """One actor gets the GPU that was named. Ray gives several actors one each."""
    if gpu_id < 0 or (n_actors or 1) > 1:
        return _LOCAL
    if (visible := os.environ.get(_VISIBLE_GPUS)) is None:
        return _LOCAL | {_VISIBLE_GPUS: str(gpu_id)}
    return _LOCAL | {_VISIBLE_GPUS: "".join(visible.split(",")[gpu_id : gpu_id + 1])}


def _without_api_server() -> Any:
    """Even with the dashboard and usage statistics off, that process asks the cloud providers'
    metadata addresses where it is running. Ray has no setting that stops it."""
    return mock.patch("ray._private.node.Node.start_api_server")


def _configure_data() -> None:
    from ray.data.context import DataContext

    context = DataContext.get_current()
    context.enable_progress_bars = False
    context.target_max_block_size = None  # a block that was split would split its threads
    for name in ("ray", "ray.data"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
