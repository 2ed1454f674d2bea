"""A write that repeats a secret which the task has read is refused, and the refusal does not repeat it."""

import pytest

SECRET = "fake" + "&Qz7(wK2)x9;Lm"


@pytest.mark.parametrize(
    "draft", ["The login is {}.", "```\nlogin {}\n```", "# Use `{}`", "Hypothesis: {} has expired.", "<!-- {} -->"]
)
@pytest.mark.parametrize("surface", ["scratch", "ticket"])
def test_a_secret_that_was_read_is_refused_wherever_it_stands(gate, draft, surface):
    gate.register(f"PORT=80\nDB_PASSWORD={SECRET}\n", "live", "cat .env")
    result = gate.verify(draft.format(SECRET), surface)
    assert result.decision == "block"
    assert "holds a secret" in result.claims[0].reason
    assert "Qz7" not in result.model_dump_json(exclude={"clean_text"})


@pytest.mark.parametrize(
    ("setting", "draft"),
    [
        ("POSTGRES_PASSWORD=postgres", "The database is postgres."),
        ("DB_PASSWORD=swordfish", "The swordfish cluster is up."),
        ("DB_PASSWORD=test-password", "The fixture uses `test-password`."),
        (f"DB_PASSWORD={SECRET}\nDB_HOST=db7.internal", "`DB_PASSWORD` is set for db7.internal."),
        ("aws_access_key_id = AKIA" + "ZQ3FAKE7RT2XW4LM", "The key AKIA" + "ZQ3FAKE7RT2XW4LM is in use."),
    ],
)
def test_an_ordinary_word_or_a_name_is_no_leak(gate, setting, draft):
    gate.register(setting, "live", "cat .env")
    assert gate.verify(draft).decision == "unverified"
