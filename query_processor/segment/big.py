"""The big bucket: for each word, every document that holds it, and where.

big.postings    a list for each term, as in `kernels.postings`
big.positions   for each block of each list, as in `kernels.positions`
"""

from query_processor.kernels.blocks import room_for
from query_processor.kernels.writing import write_big
from query_processor.segment.inversion import Inversion
from query_processor.segment.vocabulary import BIG, POSITIONS, pointed_to
from query_processor.storage.container import Parts


def big_parts(words: Inversion) -> Parts:
    postings = room_for(len(words.documents), len(words.starts))
    positions = room_for(len(words.positions), len(words.starts))
    offsets, position_offsets = write_big(
        words.starts,
        words.position_starts,
        words.documents,
        words.frequencies,
        words.bounds,
        words.counts,
        words.positions,
        postings,
        positions,
    )
    return {**pointed_to(BIG, postings, offsets), **pointed_to(POSITIONS, positions, position_offsets)}
