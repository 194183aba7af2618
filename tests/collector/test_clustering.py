import subprocess
import sys

import pytest

from collector.classifier import Sample
from collector.classifier.clustering import Cluster, cluster

STARS = ["Stars of the galaxy", "A telescope for faint stars", "Galaxy and telescope", "The orbit of stars"]
BREAD = ["Bread from rye flour", "Flour, yeast and the oven", "Yeast in bread"]


def titled(*titles):
    return [Sample(0, {"title": title}) for title in titles]


def members(clusters):
    return [each.members for each in clusters]


def test_like_documents_come_together_with_the_largest_cluster_first():
    stars, bread = cluster(titled(*BREAD, *STARS), 2)
    assert (stars.members, bread.members) == ((3, 4, 5, 6), (0, 1, 2))
    assert "stars" in stars.words
    assert {"bread", "flour", "yeast"} <= set(bread.words)


def test_chinese_is_clustered_and_described_by_words_of_two_characters():
    clusters = cluster(titled("足球比赛结果", "股票市场下跌", "足球联赛开幕", "股票价格上涨", "青年足球比赛"), 2)
    assert members(clusters) == [(0, 2, 4), (1, 3)]
    assert [each.words[0] for each in clusters] == ["足球", "股票"]


def test_the_same_samples_give_the_same_clusters():
    samples = titled(*STARS, *BREAD)
    assert cluster(samples, 3) == cluster(samples, 3)


def test_texts_without_words_join_the_largest_cluster():
    assert members(cluster(titled("", *BREAD, *STARS, "?!"), 2)) == [(0, 4, 5, 6, 7, 8), (1, 2, 3)]


def test_no_samples_give_empty_clusters():
    assert cluster([], 2) == [Cluster((), ())] * 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("titles", [[""], ["", "..."], ["x"], ["x", "x", "x"], ["stars", "bread"], STARS + BREAD])
def test_every_sample_is_in_exactly_one_of_as_many_clusters_as_were_asked_for(titles, count):
    found = members(cluster(titled(*titles), count))
    assert len(found) == count
    assert sorted(member for each in found for member in each) == list(range(len(titles)))


def test_fewer_than_one_cluster_is_refused():
    with pytest.raises(ValueError, match="at least one"):
        cluster(titled("x"), 0)


def test_importing_does_not_load_scikit_learn():
    code = "import sys, collector.classifier.clustering; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
