"""The HTTP interface. Each route reads its request, and calls one function in a worker thread."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams, UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from ..errors import ArgthreadError
from ..lang import DEFAULT
from ..report.page import assemble
from ..report.safe_json import safe_json
from . import review
from .edits import parse_edit
from .refusal import Refusal
from .settings import Settings
from .store import File
from .uploads import MAX_FILES, MAX_MEGABYTES, safely_named
from .workspace import Workspace

_ASSETS = Path(__file__).parent / "assets"
_KINDS = TypeAdapter[dict[str, str] | None](dict[str, str] | None)
_NUMBER = TypeAdapter(int)


@dataclass
class Call:
    """A request that has been read. In a form, the JSON is the field `body`."""

    path: dict[str, Any]
    query: QueryParams
    body: str | bytes = ""
    given: list[File] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.path["id"]

    @property
    def revision(self) -> int:
        return _NUMBER.validate_python(self.query.get("revision"))

    @property
    def files(self) -> list[File]:
        if not self.given:
            raise Refusal("no_files")
        return safely_named(self.given)


def make_app(space: Workspace) -> Starlette:
    limits = {"limits": {"megabytes": MAX_MEGABYTES, "files": MAX_FILES}}
    styles = [_ASSETS / f"{name}.css" for name in ("forms", "screens", "check")]
    page = assemble(limits, _ASSETS / "main.js", lang=DEFAULT, styles=styles, served=True)

    def analyse(call: Call) -> None:
        codebook = call.files if call.given else [] if "no_codebook" in call.query else None
        settings = Settings.model_validate_json(call.body)
        space.project(call.id).analyse(call.revision, settings, codebook)

    def download(call: Call) -> Response:
        lang, by = call.query.get("lang"), call.query.getlist("by")
        content = review.download(space.opened(call.id), call.path["format"], lang, by)
        return Response(content, media_type="application/octet-stream")

    handlers: dict[str, Callable[[Call], Any]] = {
        "GET /": lambda _: HTMLResponse(page),
        "GET /projects": lambda _: {"projects": space.listing(), "folder": str(space.folder)},
        "POST /projects": lambda call: space.create(call.files).describe(),
        "POST /sample": lambda _: space.create_sample().describe(),
        "GET /projects/{id}": lambda call: space.project(call.id).describe(),
        "DELETE /projects/{id}": lambda call: space.delete(call.id),
        "POST /projects/{id}/columns": lambda call: space.project(call.id).inspect(
            _KINDS.validate_json(call.body)
        ),
        "POST /projects/{id}/analysis": analyse,
        "DELETE /projects/{id}/analysis": lambda call: space.project(call.id).cancel(),
        "POST /projects/{id}/exports": lambda call: space.opened(call.id).add_export(
            call.revision, call.files
        ),
        "DELETE /projects/{id}/exports/{n:int}": lambda call: space.project(call.id).remove_export(
            call.revision, call.path["n"]
        ),
        "GET /projects/{id}/report": lambda call: review.report(space.opened(call.id)),
        "POST /projects/{id}/edits": lambda call: review.edit(
            space.opened(call.id), call.revision, parse_edit(call.body)
        ),
        "POST /projects/{id}/corrections": lambda call: review.load_corrections(
            space.opened(call.id), call.revision, call.files[0]
        ),
        "GET /projects/{id}/downloads/{format}": download,
    }
    return Starlette(routes=[_route(name, handler) for name, handler in handlers.items()])


def _route(name: str, handler: Callable[[Call], Any]) -> Route:
    method, path = name.split()

    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(_answer, handler, await _read(request))

    return Route(path, endpoint, methods=[method])


async def _read(request: Request) -> Call:
    call = Call(request.path_params, request.query_params)
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        call.body = await request.body()
        return call
    async with request.form(max_files=MAX_FILES) as form:
        for _, value in form.multi_items():
            if isinstance(value, UploadFile):
                call.given.append(File(value.filename or "", await value.read()))
            else:
                call.body = value
    return call


def _answer(handler: Callable[[Call], Any], call: Call) -> Response:
    try:
        result = handler(call)
    except Refusal as refusal:
        return _json({"code": refusal.code, "detail": refusal.detail}, refusal.status)
    except ValidationError as error:
        reasons = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        return _json({"code": "refused", "detail": "; ".join(reasons)}, HTTPStatus.BAD_REQUEST)
    except ArgthreadError as error:
        return _json({"code": "refused", "detail": str(error)}, HTTPStatus.BAD_REQUEST)
    except (OSError, sqlite3.Error) as error:
        return _json({"code": "not_stored", "detail": str(error)}, HTTPStatus.INSUFFICIENT_STORAGE)
    return result if isinstance(result, Response) else _json(result)


def _json(value: Any, status: int = HTTPStatus.OK) -> Response:
    return Response(safe_json(value), status, media_type="application/json")
