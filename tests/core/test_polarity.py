import pytest

from confusion_calculator.core.polarity import positive_of

TOLD = [
    *(
        ("Spam", "Not spam"),
        ("spam", "not_spam"),
        ("Tumour", "No tumour"),
        ("toxic", "non-toxic"),
        ("Event", "NonEvent"),
    ),
    *(
        ("infected", "uninfected"),
        ("Disease", "Disease-free"),
        ("Pneumonia", "No finding"),
        ("Y", "N"),
        ("yes", "NO"),
        ("oui", "non"),
    ),
    *(("1", "0"), ("1.0", "0.0"), ("1", "-1"), ("+1", "-1"), ("+", "-"), ("True", "False"), ("T", "F"), ("да", "нет")),
    *(
        ("LABEL_1", "LABEL_0"),
        ("HER2+", "HER2−"),
        ("Test +ve", "Test -ve"),
        ("Disease present (n=60)", "Disease absent (n=90)"),
    ),
    *(("spam", "ham"), ("malignant", "benign"), ("abnorm", "norm"), ("Fraud", "Legitimate"), ("Cases", "Controls")),
    *(("pneumonia", "normal"), ("Unsafe", "Safe"), ("Hallucinated", "Grounded"), ("Positive", "Negative")),
]
UNTOLD = [
    *(
        ("cat", "dog"),
        ("baseline", "fatigue"),
        ("Class 1", "Class 2"),
        ("1", "2"),
        ("F", "M"),
        ("N", "E"),
        ("no", "sv"),
    ),
    *(("pass", "fail"), ("Good", "Poor"), ("negative", "neutral"), ("spam", "fraud"), ("normal", "benign"), ("A", "B")),
]


@pytest.mark.parametrize(("sought", "other"), TOLD)
def test_the_class_that_is_looked_for(sought, other):
    assert (positive_of([sought, other]), positive_of([other, sought])) == (0, 1)


@pytest.mark.parametrize("labels", [*UNTOLD, ("yes", "no", "maybe")])
def test_names_that_do_not_tell(labels):
    assert (positive_of(labels), positive_of(labels[::-1])) == (None, None)
