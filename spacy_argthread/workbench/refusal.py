"""Why a request was not carried out, in a form that the page can translate."""

from __future__ import annotations

from http import HTTPStatus

from ..errors import ArgthreadError


class Refusal(ArgthreadError):
    """The page shows the phrase `error_{code}` of page.json, and `detail` after it."""

    def __init__(self, code: str, detail: str = "", status: int = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(detail or code)
        self.code = code
        self.detail = detail
        self.status = status
