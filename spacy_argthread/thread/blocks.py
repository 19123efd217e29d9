from ..lang.blocks import LIST_MARKER, Block, find_blocks, unquoted  # noqa: F401
