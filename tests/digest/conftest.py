from .samples import (
    coded,
    consultation,
    crowd,
    debate,
    digest_of,
    heard,
    hostile,
    judged,
    post,
    run,
)  # noqa: F401
