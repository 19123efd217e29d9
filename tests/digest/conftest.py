from .samples import consultation, crowd, debate, digest_of, hostile, post, run  # noqa: F401
