"""How many threads to compute on."""

from __future__ import annotations

import os

import torch


def limit_threads() -> None:
    """torch and BLAS count the host's cores. Under a container's CPU quota, so many threads would
    spend it on waiting for each other. A number in OMP_NUM_THREADS is left as it is."""
    if hasattr(os, "register_at_fork"):
        # A child of a process whose torch has used several threads hangs unless it keeps to one.
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
    if os.environ.get("OMP_NUM_THREADS") or torch.get_num_threads() == 1:
        return
    from joblib import cpu_count
    from threadpoolctl import threadpool_limits

    if (allowed := cpu_count()) < torch.get_num_threads():
        os.environ["OMP_NUM_THREADS"] = str(allowed)  # for libraries that are loaded later
        threadpool_limits(allowed)
        torch.set_num_threads(allowed)
