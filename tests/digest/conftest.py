from .samples import consultation, crowd, debate, digest_of, heard, hostile, post, run  # noqa: F401
