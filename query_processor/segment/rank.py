"""The rank bucket: for each common word, its best documents and a bound on the rest.

rank.postings   an entry for each term, as in `kernels.rank`
"""

from query_processor.kernels.blocks import room_for
from query_processor.kernels.writing import write_rank
from query_processor.segment.inversion import Inversion
from query_processor.segment.vocabulary import RANK, pointed_to
from query_processor.storage.container import Parts


def rank_parts(words: Inversion) -> Parts:
    data = room_for(len(words.documents), len(words.starts))
    return pointed_to(RANK, data, write_rank(words.starts, words.documents, words.frequencies, words.bounds, data))
