import pytest

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Matrix, Pairing
from tests.support import BIGGEST
from tests.webapp.support import after, at_link, imported, matrix
from webapp import edits
from webapp.checking import whole_scenario

ABC = Matrix.of([[1, 2, 3], [4, 5, 6], [7, 8, 9]], ["a", "b", "c"])
LINK = "label=a&label=b&label=c&row=1,2,3&row=4,5,6&row=7,8,9"
THREE = at_link(LINK)
TWO = "label=a&label=b&row=1,2&row=3,4"
PAIRED = f"{LINK}&b=2,1,3&b=4,5,6&b=7,8,9&paired=1,2"


def resized(state, size):
    return after(state, "resize", size=size)


def test_shrinking_then_growing_brings_counts_and_names_back():
    small = resized(THREE, 2)
    assert matrix(small) == Matrix.of([[1, 2], [4, 5]], ["a", "b"])
    assert matrix(resized(small, 3)) == ABC
    assert matrix(resized(after(small, "swap"), 3)) == ABC.transposed()


def test_a_new_class_takes_an_unused_name():
    assert after(THREE, "resize", size=4, label=["Class 4", "b", "c"]).draft.labels[-1] == "Class 5"


def test_a_class_can_take_the_name_of_a_hidden_one():
    renamed = after(resized(THREE, 2), label=["c", "b"])
    assert matrix(renamed) == Matrix.of([[1, 2], [4, 5]], ["c", "b"])
    assert matrix(after(resized(renamed, 3), label=["c", "b", "d"])) == Matrix.of(ABC.counts, ["c", "b", "d"])


def test_counts_from_before_a_shrink_never_mix_with_a_paste_or_outlive_a_clear():
    small = resized(THREE, 2)
    assert matrix(edits.place(small, (("10", "11", "12"),), 0, 0)).counts == ((10, 11, 12), (4, 5, 0), (0, 0, 0))
    assert matrix(resized(after(small, "clear"), 3)).total == 0


def test_a_block_past_the_class_limit_is_refused_and_not_cut():
    with pytest.raises(InputError, match="101 classes"):
        edits.place(THREE, (("1",) * 100,), 0, 1)


def test_merge_remove_and_move():
    assert matrix(edits.merge(THREE, 2, 0)) == Matrix.of([[20, 10], [10, 5]], ["a + c", "b"])
    assert matrix(edits.remove(THREE, 1)) == Matrix.of([[1, 3], [7, 9]], ["a", "c"])
    assert matrix(edits.move(THREE, 2, -1)) == Matrix.of([[1, 3, 2], [7, 9, 8], [4, 6, 5]], ["a", "c", "b"])
    with pytest.raises(InputError, match="too large"):
        edits.merge(after(THREE, cell=[BIGGEST] * 9), 0, 1)


def test_a_removed_class_is_called_by_the_name_that_was_typed():
    removed = after(resized(THREE, 4), "remove", chosen_class=3, label=[*"abc", "mine"], cell=[1] * 16)
    assert whole_scenario(removed).run.removed == ("mine",)


def test_the_positive_class_and_real_sizes_follow_their_names():
    moved = whole_scenario(after(at_link(f"{TWO}&positive=b&sizes=10,90"), "down", chosen_class=0))
    assert (moved.matrix.labels[moved.positive], moved.population.sizes) == ("b", (90, 10))


def test_a_pairing_holds_only_while_the_grid_is_the_one_that_was_paired():
    paired = at_link(PAIRED)
    assert whole_scenario(after(paired, "down", chosen_class=0)).compared.pairing == Pairing(1, 2)
    traded = whole_scenario(after(paired, "other"))
    assert (traded.is_second, traded.compared.first.matrix, traded.compared.pairing) == (True, ABC, Pairing(1, 2))
    assert whole_scenario(edits.place(paired, (("3", "2"),), 0, 0)).compared.pairing is None
    merged = whole_scenario(after(paired, "merge", chosen_class=0, merge_into=1))
    assert merged.compared.second.matrix.counts == ((12, 9), (15, 9))


def test_reordering_two_classes_keeps_the_default_positive_one():
    two = at_link(TWO)
    for changed in (edits.move(two, 0, 1), imported(two, ",b,a\nb,1,2\na,3,4")):
        assert whole_scenario(changed).positive == 1


def test_merged_classes_add_their_real_sizes():
    merged = after(at_link(f"{LINK}&sizes=0.1,0.2,5"), "merge", chosen_class=1, merge_into=0)
    assert whole_scenario(merged).population.sizes == (0.3, 5)


def test_a_files_second_model_stays_for_a_matrix_with_its_classes_and_a_kept_matrix_for_any():
    two_models = imported(THREE, "actual,pred_old,pred_new\n" + "x,x,x\nx,y,x\ny,y,y\n" * 3)
    compared = whole_scenario(imported(two_models, ",x,y\nx,1,2\ny,3,4")).compared
    assert (compared.names, compared.second.matrix.counts) == (("A", "pred_new"), ((6, 0), (0, 3)))
    assert compared.pairing is None
    assert imported(two_models, ",p,q\np,1,2\nq,3,4").kept is None
    assert imported(after(THREE, "keep"), ",p,q\np,1,2\nq,3,4").kept.run.matrix == ABC


def test_choosing_the_other_positive_class_keeps_the_sizes_of_hidden_classes():
    small = after(resized(at_link(f"{LINK}&sizes=1,2,3"), 2), positive=1, sizes=[1, 2])
    assert whole_scenario(resized(small, 3)).population.sizes == (1, 2, 3)


@pytest.mark.parametrize(
    ("before", "names", "positive", "known"),
    [
        (["1", "0"], ["Churn risk", "0"], 0, True),
        (["0", "1"], ["yes", "1"], 1, True),
        (["0", "1"], ["cat", "dog"], 1, True),
        (["Spam", "Not spam"], ["Healthy", "Sick"], 1, True),
        (["Class 1", "Class 2"], ["Class 1", "yes"], 1, True),
        (["Class 1", "Class 2"], ["cat", "dog"], 0, False),
    ],
)
def test_new_names_decide_the_positive_class_only_where_the_old_ones_no_longer_do(before, names, positive, known):
    scenario = whole_scenario(after(at_link(f"label={before[0]}&label={before[1]}&row=1,2&row=3,4"), label=names))
    assert (scenario.positive, scenario.positive_is_known) == (positive, known)
