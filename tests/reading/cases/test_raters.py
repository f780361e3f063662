"""Several raters' labels, as people save them."""

import json

import numpy as np
import pandas as pd
import pytest

import confusion_calculator as cc
from confusion_calculator.codecs.readings import scenario_of
from confusion_calculator.reading import Question, ReadOptions, read_text
from tests.rated import in_long_form, rated

FRAME = rated(60, gaps=0.15, judge=0.3)
PEOPLE = FRAME.drop(columns="judge")
WIDE = FRAME.to_csv(index=False)


def read(text, **options):
    return read_text(text, ReadOptions.from_query({k: v if isinstance(v, list) else [v] for k, v in options.items()}))


def figures(reading):
    found = scenario_of(reading).agreement
    return (
        found.size,
        pytest.approx(found.figures["alpha"].numbers),
        found.judge and pytest.approx(found.judge.gap.numbers),
    )


def expected(frame=FRAME):
    found = cc.from_ratings(frame, "judge").agreement
    return found.items, found.alpha.numbers, found.judge.kappa_gap.numbers


def offer(choices, key="rater"):
    return next(dict(choice.query) for choice in choices if choice.query.get(key))


SAVED = {
    "wide": WIDE,
    "semicolons, a title and empty rows": "Round 2\n\n" + FRAME.to_csv(sep=";").replace("\n7;", "\n\n7;"),
    "NA for a gap": FRAME.to_csv(index=False, na_rep="NA"),
    "a dash for a gap": FRAME.to_csv(index=False, na_rep="-"),
    "other spellings": FRAME.assign(rater2=FRAME.rater2.str.upper(), judge=FRAME.judge.str.title() + ".").to_csv(),
    "other names": FRAME.set_axis(["Coder A", "Coder B", "Coder C", "gpt-4o"], axis=1).to_csv(),
    "names of people": FRAME.set_axis(["annotator_ana", "annotator_bo", "annotator_cy", "llm_label"], axis=1).to_csv(),
    "numbers with a point": FRAME.replace({"ant": 0.0, "bee": 1.0, "fly": 2.0}).to_csv(index=False),
    "None among numbers": FRAME.replace({"ant": 0, "bee": 1, "fly": 2}).to_csv(na_rep="None"),
    "a total": FRAME.rename_axis("id").to_csv() + "Total,51,52,53,60\n",
    "the header again": FRAME[:30].to_csv(index=False) + FRAME[30:].to_csv(index=False),
    "counts of patterns": FRAME.fillna("").value_counts().reset_index().to_csv(index=False),
    "long": in_long_form(FRAME).to_csv(index=False),
    "long, shuffled, with ids of rows": in_long_form(FRAME).sample(frac=1, random_state=0).rename_axis("id").to_csv(),
    "an object for each item": FRAME.rename(index="q{}".format).to_json(orient="index"),
    "their vote beside them": FRAME.assign(rater_majority=PEOPLE.mode(axis=1)[0], rater_notes="typo").to_csv(),
    "a crowd platform's names": in_long_form(FRAME)
    .set_axis(["HITId", "WorkerId", "Answer.kind"], axis=1)
    .rename_axis("AssignmentId")
    .to_csv(),
    "JSON Lines": in_long_form(FRAME).to_json(orient="records", lines=True),
    "an object for each rater": json.dumps(
        {name: {f"q{i}": x for i, x in own.dropna().items()} for name, own in FRAME.items()}
    ),
    "a list for each rater": json.dumps(
        {name: [x if pd.notna(x) else None for x in own] for name, own in FRAME.items()}
    ),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_every_way_to_save_them_gives_one_result(text):
    assert figures(read(text)) == expected()


def test_columns_of_any_name_are_offered_as_raters():
    text = FRAME.set_axis(["ana", "bo", "cy", "judge"], axis=1).to_csv(index=False)
    with pytest.raises(Question) as asked:
        read(text)
    assert figures(read(text, **offer(asked.value.choices))) == expected()


def test_lists_of_any_name_are_offered_as_raters():
    lists = json.loads(SAVED["a list for each rater"]).values()
    text = json.dumps(dict(zip(["ana", "bo", "cy", "judge"], lists, strict=True)))
    with pytest.raises(Question) as asked:
        read(text)
    assert figures(read(text, **offer(asked.value.choices))) == expected()


def test_two_people_beside_a_judge_are_offered_as_raters_first():
    frame = FRAME.drop(columns="rater3")
    with pytest.raises(Question) as asked:
        read(frame.to_csv())
    assert figures(read(frame.to_csv(), **asked.value.choices[0].query)) == expected(frame)


def test_the_menus_of_a_table_of_ratings_change_one_role_at_a_time():
    columns = read(WIDE).columns
    two = read(WIDE, **columns.choosing("rater", "rater1", "rater3"))
    assert figures(two) == expected(FRAME.drop(columns="rater2"))
    assert read(WIDE, **columns.choosing("predicted", "")).run.cases.ratings.judges == ()
    assert read(WIDE, **columns.choosing("predicted", "rater3")).run.cases.ratings.judges == ("rater3",)
    plain = read(WIDE, actual="rater1", predicted="judge").columns
    assert figures(read(WIDE, **plain.choosing("rater", *PEOPLE))) == expected()


def test_a_judge_of_any_name_can_be_named():
    frame = FRAME.rename(columns={"judge": "run7"})
    assert figures(read(frame.to_csv(), predicted="run7")) == expected()
    assert figures(read(frame.to_csv(), **read(frame.to_csv()).doubts[0].choices[0].query)) == expected()
    assert figures(read(in_long_form(frame).to_csv(index=False), predicted="run7")) == expected()
    assert read(WIDE, predicted="").run.cases.ratings.judges == ()


@pytest.mark.parametrize("dropped", [[], ["annotator"]])
def test_a_truth_that_disagrees_with_itself_is_offered_as_raters(dropped):
    text = in_long_form(PEOPLE).join(FRAME.judge, on="item").drop(columns=dropped).to_csv(index=False)
    (doubt,) = [doubt for doubt in read(text).doubts if "as several raters' do" in doubt.text]
    assert figures(read(text, **doubt.choices[0].query)) == expected()


def test_a_patients_several_cases_are_not_offered_as_raters():
    frame = pd.DataFrame({"patient_id": np.arange(60) // 3, "label": FRAME.rater1, "pred": FRAME.judge})
    assert not [choice for choice in read(frame.to_csv(index=False)).offers if "item" in choice.query]


def test_a_ranking_against_its_own_vote_is_offered_as_raters():
    frame = rated(200, classes=2, guesses=0.4, judge=0.4).set_axis(["ana", "bo", "cy", "judge"], axis=1)
    text = frame.assign(gold=frame.iloc[:, :3].mode(axis=1)[0]).to_csv(index=False)
    assert not [choice for choice in read(text).offers if choice.text.startswith("Rank")]
    with pytest.raises(Question, match="circular") as asked:
        read(text, actual="gold", model=list(frame))
    assert figures(read(text, actual="gold", **offer(asked.value.choices))) == expected(frame)
    assert read(text, actual="gold", model=list(frame), rater="").run.view.ranked


def test_a_named_truth_wins_over_a_series_of_raters():
    reading = read(FRAME.assign(gold=rated(60, judge=0)["judge"]).to_csv(index=False))
    assert reading.columns.actual == "gold"
    assert figures(read(WIDE, **offer(reading.offers))) == expected()


def test_tags_and_matrices_are_not_taken_for_raters():
    tags = "label_1,label_2,label_3\n" + "ant,bee,fly\nbee,fly,\nfly,ant,\n" * 5
    with pytest.raises(cc.InputError):
        read(tags)
    assert read(",rater 1,rater 2\nrater 1,5,5\nrater 2,5,5").matrix.counts == ((5, 5), (5, 5))


def test_columns_of_peoples_names_are_no_ratings():
    names = {"reviewer1": ["ana", "bo", "cy"] * 20, "reviewer2": ["bo", "cy", "ana"] * 20}
    frame = pd.DataFrame(names | {"decision": FRAME.judge, "prediction": FRAME.judge})
    assert read(frame.to_csv(index=False), actual="decision").run.cases.ratings is None
    with pytest.raises(Question):
        read(frame.drop(columns="prediction").to_csv(index=False))


def test_a_person_with_another_coding_is_refused_until_it_is_recoded():
    frame = rated(60, classes=2, judge=0.3).replace({"ant": "yes", "bee": "no"})
    text = frame.assign(rater3=(frame.rater3 == "yes") * 1).to_csv()
    with pytest.raises(cc.InputError, match="“rater3” holds “0” and “1”"):
        read(text)
    assert figures(read(text, recode=["1=yes", "0=no"])) == expected(frame)


def test_a_person_called_claude_is_no_judge():
    frame = in_long_form(PEOPLE.set_axis(["Marie Dupont", "Claude Dupont", "Pierre Dupont"], axis=1))
    assert read(frame.to_csv(index=False)).run.cases.ratings.people == 3


@pytest.mark.parametrize("stray", [0, -1, 99])
def test_a_judges_number_off_the_scale_is_no_answer(stray):
    frame = FRAME.replace({"ant": 1, "bee": 2, "fly": 3})
    text = frame.assign(judge=frame.judge.where(frame.index > 0, stray)).to_csv()
    assert figures(read(text)) == expected(frame.assign(judge=frame.judge.where(frame.index > 0)))


def test_a_persons_number_off_the_scale_brings_a_question():
    frame = FRAME.replace({"ant": 1, "bee": 2, "fly": 3})
    with pytest.raises(Question, match="a scale but for “99”") as asked:
        read(text := frame.fillna(99).to_csv())
    assert figures(read(text, **asked.value.choices[0].query)) == expected(frame)


def test_filters_and_splits():
    frame = FRAME.assign(split=["test", "train"] * 30)
    with pytest.raises(Question, match="training or tuning"):
        read(frame.to_csv())
    reading = read(frame.to_csv(), where="split=test")
    assert figures(reading) == expected(FRAME[::2])
    assert reading.run.conditions == (("split", "test"),)


def test_a_column_of_ids_that_repeat_is_the_unit():
    text = FRAME.assign(prompt_id=np.arange(60) // 2).to_csv(index=False)
    found = cc.from_ratings(FRAME, "judge", unit=np.arange(60) // 2).agreement
    assert figures(read(text)) == (found.items, found.alpha.numbers, found.judge.kappa_gap.numbers)
    assert figures(read(text, unit="")) == expected()


def test_a_judges_own_word_is_no_answer():
    blank = FRAME.assign(judge=FRAME.judge.where(FRAME.index % 7 > 0))
    reading = read(blank.fillna({"judge": "ERROR"}).to_csv())
    assert figures(reading) == expected(blank)
    assert "“ERROR” was read as no answer" in reading.run.changes


@pytest.mark.parametrize(
    "people", [PEOPLE.rename_axis("item").reset_index(), in_long_form(PEOPLE)], ids=["wide", "long"]
)
def test_a_judge_in_a_second_file(people, tmp_path):
    people.to_csv(tmp_path / "people.csv", index=False)
    FRAME.judge.rename("label").rename_axis("item").iloc[:4:-1].to_csv(tmp_path / "run.csv")
    found = cc.from_file(tmp_path / "run.csv", truth=tmp_path / "people.csv").agreement
    lacking = FRAME.assign(judge=FRAME.judge.where(FRAME.index > 4))
    assert found.judge.kappa_gap.numbers == pytest.approx(expected(lacking)[2])


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (WIDE, {"rater": "rater1"}, "Only one rater"),
        ("item,annotator,label\n1,ana,x\n2,ana,y\n3,ana,x\n", {"rater": "annotator"}, "only one rater"),
        ("item,annotator,label\n1,ana,x\n2,bo,y\n3,ana,x\n", {"rater": "annotator"}, "No item was rated by two"),
        ("rater1,rater2\nx,\n,y\ny,\n,x\nx,\n", {}, "No item was rated by two"),
        (
            "item,annotator,label\n1,ana,x\n1,bo,y\n2,ana,x\n2,bo,x\n1,ana,y\n",
            {},
            "“ana” rated the item “1” .* lines 2 and 6",
        ),
        ("item,rater1,rater2\n1,x,x\n2,y,y\n1,x,y\n", {}, "“rater1” rated the item “1”"),
        ("rater1,rater2\nx,x\nx,x\nx,x\n", {}, "at least 2 classes"),
        (WIDE, {"pair": ["rater1", "nobody"]}, "The raters are"),
        (WIDE, {"pair": "rater1"}, "two different raters"),
        (FRAME.assign(judge="yes").to_csv(), {"predicted": "judge"}, "Say what each word means"),
        *(
            (FRAME.assign(x=1).to_csv(), {key: "x"}, "cannot be read with")
            for key in ("weight", "stratum", "by", "score")
        ),
    ],
)
def test_refusals_name_their_cause(text, options, cause):
    with pytest.raises(cc.InputError, match=cause):
        read(text, **options)
