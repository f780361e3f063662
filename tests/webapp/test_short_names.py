import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.short_names import short_names


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["Stable forest", "Stable non-forest"], ("Stable forest", "Stable non-forest")),
        (["intent_account_open", "intent_account_order", "other"], ("int…open", "int…order", "other")),
        (["Adenocarcinoma1", "Adenocarcinoma2"], ("Ade…noma1", "Ade…noma2")),
    ],
)
def test_a_long_shared_start_is_left_out(names, short):
    assert short_names(names) == short


@given(
    st.lists(
        st.builds("{}{}".format, st.sampled_from(["a" * 12, "aaab" * 3]), st.text("ab …", max_size=6)), unique=True
    )
)
def test_different_names_stay_different(names):
    assert len(set(short_names(names))) == len(names)
