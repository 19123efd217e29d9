import io

import pytest

from spacy_argthread import read

from .test_surveys import QUALTRICS, WHY
from .test_tables import delimited

pd = pytest.importorskip("pandas")
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    "change", [lambda f: f, pd.DataFrame.convert_dtypes, lambda f: f.set_index("id")]
)
def test_missing_values_float_ids_and_timestamps(change):
    times = pd.to_datetime(["2024-05-01 09:00", None, "2024-05-02 09:00"]).tz_localize("Asia/Tokyo")
    frame = pd.DataFrame(
        {
            "id": [1.0, 2.0, 3.0],
            "parent_id": [None, 1, 2],
            "user": pd.Categorical(["ida", None, "jon"]),
            "created_at": times,
            "text": ["Close it.", "No.", 42],
            "votes": [2, None, 1],
        }
    )
    (thread,) = read(change(frame))
    assert [(p.id, p.parent, p.author, p.time, p.text, p.meta) for p in thread.posts] == [
        ("1", None, "ida", "2024-05-01T00:00:00Z", "Close it.", {"votes": 2}),
        ("2", "1", None, None, "No.", {}),
        ("3", "2", "jon", "2024-05-02T00:00:00Z", "42", {"votes": 1}),
    ]


def test_long_ids_that_a_float_column_has_rounded():
    ids = [1234567890123456789, 1234567890999999999]
    frame = pd.DataFrame({"id": ids, "parent": [float("nan"), ids[0]], "text": ["Yes.", "No."]})
    assert next(read(frame)).parents() == [-1, 0]


def test_columns_exclusion_and_an_empty_text():
    frame = pd.DataFrame({"ward": ["a", "b", "b"], "said": ["Yes.", None, "No."]})
    threads = list(read(frame, columns={"text": "said", "thread": "ward"}, exclude=[3.0]))
    assert [(t.id, [p.text for p in t.posts]) for t in threads] == [("a", ["Yes."])]


def test_a_survey_keeps_its_header_rows_out():
    frame = pd.read_csv(io.StringIO(delimited(QUALTRICS)))
    assert [post.text for post in next(read(frame)).posts] == WHY
