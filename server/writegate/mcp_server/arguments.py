"""The tools' arguments, and their schemas in the flat form that every host accepts."""

import re
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from writegate_tools.errors import InvalidInput
from writegate_tools.results import CLASSES, REPORT

_STRINGS = TypeAdapter(list[str])
_JSON_LIST = re.compile(r'\s*\[\s*(?:"|\]\s*$)')


def _as_list(value: object) -> object:
    """Some hosts send a list as a string of JSON, and some agents send one key in place of a list."""
    if not isinstance(value, str):
        return value
    # A claim may open with a bracket too, as a link or a ticked box does.
    return _STRINGS.validate_json(value) if _JSON_LIST.match(value) else [value]


Strings = Annotated[list[str], BeforeValidator(_as_list)]
Task = Annotated[
    str, Field(description="A label of your choice. Use the same one in every call for one piece of work.")
]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")


class RegisterSource(Arguments):
    content: str = Field(description="The output or text exactly as you saw it. Never a summary. May be empty.")
    provenance: str = Field(
        description="live, reference, recorded or memory; or agent, for a sub-agent's report.",
        json_schema_extra={"enum": [*map(str, CLASSES), REPORT]},
    )
    origin: str = Field(
        "", description="The command, URL or tool call that gave it, with its exit status if it failed."
    )
    observed_at: str = Field("", description="When you read it, in ISO 8601. Leave it out for just now.")
    task: Task = ""


class Cite(Arguments):
    claim: str = Field("", description="One claim, in the words that the draft will use.")
    sources: Strings = Field([], description="Keys such as d_1 or a_2. Leave it out to have them found.")
    quote: str = Field("", description="Exact words of a source that show the claim. One excerpt to a line.")
    query: str = Field("", description="One SQLite SELECT over a source's table, filtered as the claim is.")
    claims: Strings = Field([], description="Several claims at once, in place of `claim`. They may carry tags.")
    quotes: Strings = Field([], description="A quote for each of `claims`, in order; an empty string for none.")
    queries: Strings = Field([], description="A query for each of `claims`, in order; an empty string for none.")
    surface: str = Field("", description="Where it will be written. The default is ticket.")
    task: Task = ""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if bool(self.claim) == bool(self.claims) or (self.claims and (self.quote or self.query)):
            raise ValueError("give either `claim` (with `quote` or `query`) or `claims` (with `quotes` or `queries`)")
        if any(proofs and len(proofs) != len(self.claims) for proofs in (self.quotes, self.queries)):
            raise ValueError("`quotes` and `queries` need one entry for each of `claims`")
        return self

    def entries(self) -> list[tuple[str, str, str]]:
        """Each claim with its quote and its query."""
        blanks = [""] * len(self.claims)
        many = zip(self.claims, self.quotes or blanks, self.queries or blanks, strict=True)
        return list(many) or [(self.claim, self.quote, self.query)]


class VerifyWrite(Arguments):
    text: str = Field(description="The whole draft, in Markdown, exactly as it will be written. Tags are optional.")
    surface: str = Field(description="Where it will be written.")
    task: Task = ""
    footnotes: bool = Field(False, description="Add footnotes to the clean text that show its readers the sources.")


A = TypeVar("A", bound=Arguments)


def parse(model: type[A], given: dict[str, Any]) -> A:
    try:
        return model.model_validate({name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            name = ".".join(map(str, problem["loc"]))[:80]
            if problem["type"] == "extra_forbidden":
                problems.append(f"unknown argument `{name}`; the arguments are {', '.join(model.model_fields)}")
            else:
                problems.append((name and f"`{name}`: ") + problem["msg"].removeprefix("Value error, "))
        raise InvalidInput("; ".join(problems)) from error


def flat_schema(model: type[BaseModel], choices: dict[str, list[str]] | None = None) -> dict[str, Any]:
    """The model's schema without references or unions, on which several hosts fail."""
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def inlined(node: dict[str, Any]) -> dict[str, Any]:
        flat = {key: value for key, value in node.items() if key not in ("title", "default", "$ref", "anyOf")}
        if "$ref" in node:
            flat = inlined(definitions[node["$ref"].rpartition("/")[2]]) | flat
        if "anyOf" in node:
            first, second = map(inlined, node["anyOf"])
            if "const" in second:
                flat = first | flat | {"enum": [*first["enum"], second["const"]]}
            else:
                flat = first | flat | {"type": [first["type"], second["type"]]}
        if "properties" in node:
            flat["properties"] = {name: inlined(value) for name, value in node["properties"].items()}
        if "items" in node:
            flat["items"] = inlined(node["items"])
        return flat

    flat = inlined(schema)
    for name, values in (choices or {}).items():
        flat["properties"][name].setdefault("enum", values)
    return flat
