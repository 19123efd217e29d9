from .samples import consultation, crowd, debate, digest_of, heard, hostile, judged, post, run  # noqa: F401
