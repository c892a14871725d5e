"""The most that a file may ask of the machine. docs/importing.md states these."""

MIB = 2**20

FILE_BYTES = 1024 * MIB
UNPACKED_BYTES = 4096 * MIB
# A workbook's strings and styles are held in memory, unlike its rows.
WORKBOOK_BYTES = 512 * MIB
WHOLE_PART_BYTES = 32 * MIB
HELD_ELEMENTS = 250_000  # as many styles as Excel allows take fewer
PART_ITEMS = 4_000_000  # rows or strings
# Text packs to a fifth or so. Small files may be as repetitive as they like.
PACKING_RATIO = 200
RATIO_FROM_BYTES = 32 * MIB

ROW_CHARACTERS = 4_000_000
CELL_CHARACTERS = 1_000_000
COLUMNS = 1_000
NESTING = 32
# As many as a sheet has, since Excel may save all of them as bare separators.
EMPTY_ROWS = 2**20

SAMPLE_ROWS = 1_000
SAMPLE_CHARACTERS = 2 * MIB


def most_unpacked(packed: int) -> int:
    return min(UNPACKED_BYTES, max(RATIO_FROM_BYTES, packed * PACKING_RATIO))
