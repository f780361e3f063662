from dataclasses import replace

import pytest

from confusion_calculator.analyses.comparison.rival import Rival
from confusion_calculator.analyses.real_use.population import Population
from confusion_calculator.codecs.draft import Draft, whole_scenario
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Matrix, Pairing
from confusion_calculator.core.queries import parse_query
from confusion_calculator.reading import Reading
from confusion_calculator.scenario.scenario import Scenario
from tests.support import BIGGEST
from webapp import comparing, edits
from webapp.form import form_state, read_form
from webapp.importing import with_reading

ABC = Matrix.of([[1, 2, 3], [4, 5, 6], [7, 8, 9]], ["a", "b", "c"])
THREE = Draft.of(Scenario(ABC))


def posted(draft):
    return read_form(parse_query(form_state(draft)))


def matrix(draft):
    return whole_scenario(posted(draft)).matrix


def test_shrinking_then_growing_brings_counts_and_names_back():
    small = posted(edits.resize(THREE, 2))
    assert matrix(small) == Matrix.of([[1, 2], [4, 5]], ["a", "b"])
    assert matrix(edits.resize(small, 3)) == ABC
    assert matrix(edits.resize(posted(small.swapped()), 3)) == ABC.transposed()


def test_a_new_class_takes_an_unused_name():
    assert edits.resize(replace(THREE, labels=("Class 4", "b", "c")), 4).labels[-1] == "Class 5"


def test_counts_from_before_a_shrink_never_mix_with_a_paste_or_outlive_a_clear():
    small = edits.resize(THREE, 2)
    assert matrix(edits.place(small, (("10", "11", "12"),), 0, 0)).counts == ((10, 11, 12), (4, 5, 0), (0, 0, 0))
    assert matrix(edits.resize(edits.clear(small), 3)).total == 0


def test_a_block_past_the_class_limit_is_refused_and_not_cut():
    with pytest.raises(InputError, match="101 classes"):
        edits.place(THREE, (("1",) * 100,), 0, 1)


def test_merge_remove_and_move():
    assert matrix(edits.merge(THREE, 2, 0)) == Matrix.of([[20, 10], [10, 5]], ["a + c", "b"])
    assert matrix(edits.remove(THREE, 1)) == Matrix.of([[1, 3], [7, 9]], ["a", "c"])
    assert matrix(edits.move(THREE, 2, -1)) == Matrix.of([[1, 3, 2], [7, 9, 8], [4, 6, 5]], ["a", "c", "b"])
    with pytest.raises(InputError, match="too large"):
        edits.merge(Draft.of(Scenario(Matrix.of([[BIGGEST] * 3] * 3))), 0, 1)


def test_the_positive_class_and_real_sizes_follow_their_names():
    scenario = Scenario(
        Matrix.of([[1, 2], [3, 4]], ["a", "b"]), 1, asked={"population": Population("actual", (10, 90))}
    )
    moved = whole_scenario(posted(edits.move(Draft.of(scenario), 0, 1)))
    assert (moved.matrix.labels[moved.positive], moved.asked["population"].sizes) == ("b", (90, 10))


def test_a_pairing_holds_only_while_the_grid_is_the_one_that_was_paired():
    rival = Rival(Matrix.of([[2, 1, 3], [4, 5, 6], [7, 8, 9]], ABC.labels), "b", Pairing(1, 2))
    paired = Draft.of(Scenario(ABC, asked={"compare": rival}))
    assert whole_scenario(posted(edits.move(paired, 0, 1))).asked["compare"].pairing == Pairing(1, 2)
    assert whole_scenario(posted(comparing.edit_the_other(paired))).asked["compare"] == Rival(ABC, "a", Pairing(1, 2))
    assert whole_scenario(posted(edits.place(paired, (("3", "2"),), 0, 1))).asked["compare"].pairing is None
    assert whole_scenario(posted(edits.merge(paired, 0, 1))).asked["compare"].matrix.counts == ((12, 9), (15, 9))


def test_reordering_two_classes_keeps_the_default_positive_one():
    two = Draft.of(Scenario(Matrix.of([[1, 2], [3, 4]], ["a", "b"])))
    for changed in (edits.move(two, 0, 1), edits.with_matrix(two, Matrix.of([[1, 2], [3, 4]], ["b", "a"]))):
        assert whole_scenario(posted(changed)).positive == 1


def test_merged_classes_add_their_real_sizes():
    sized = Draft.of(Scenario(ABC, asked={"population": Population("actual", (0.1, 0.2, 5))}))
    assert whole_scenario(posted(edits.merge(sized, 1, 0))).asked["population"].sizes == (0.3, 5)


def test_a_files_second_model_goes_with_the_file_and_a_kept_matrix_stays():
    paired = Draft.of(Scenario(ABC, asked={"compare": Rival(ABC, "b", Pairing(1, 1))}))
    assert whole_scenario(with_reading(paired, Reading(ABC))).asked == {}
    assert whole_scenario(with_reading(comparing.keep_as_a(THREE), Reading(ABC))).asked["compare"] == Rival(ABC, "a")


def test_choosing_the_other_positive_class_keeps_the_sizes_of_hidden_classes():
    small = posted(edits.resize(Draft.of(Scenario(ABC, asked={"population": Population("actual", (1, 2, 3))})), 2))
    grown = edits.resize(posted(edits.with_other_positive(small)), 3)
    assert whole_scenario(posted(grown)).asked["population"].sizes == (1, 2, 3)


@pytest.mark.parametrize(
    ("before", "after", "positive", "known"),
    [
        (["1", "0"], ["Churn risk", "0"], 0, True),
        (["0", "1"], ["yes", "1"], 1, True),
        (["0", "1"], ["cat", "dog"], 1, True),
        (["Spam", "Not spam"], ["Healthy", "Sick"], 1, True),
        (["Class 1", "Class 2"], ["Class 1", "yes"], 1, True),
        (["Class 1", "Class 2"], ["cat", "dog"], 0, False),
    ],
)
def test_new_names_decide_the_positive_class_only_where_the_old_ones_no_longer_do(before, after, positive, known):
    draft = Draft.of(Scenario(Matrix.of([[1, 2], [3, 4]], before)))
    form = {**parse_query(form_state(draft)), "positive": [str(draft.positive_index)], "label": after}
    scenario = whole_scenario(read_form(form))
    assert (scenario.positive, scenario.positive_is_known) == (positive, known)
