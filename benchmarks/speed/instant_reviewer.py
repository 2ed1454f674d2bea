"""A `command:` reviewer that stands in for a language model: it quotes the line that defines a claim's function."""

import json
import re
import sys


def answer(claim: dict, sources: list[dict]) -> dict:
    name = re.findall(r"`(\w+)`", claim["claim"])[-1]
    for source in sources:
        if line := re.search(rf"def {name}\(.*", source["content"]):
            quotes = [{"source": source["key"], "text": line[0]}]
            return {"verdict": "supported", "kind": "fact", "now": False, "about": "other", "quotes": quotes}
    return {"verdict": "unsupported", "quotes": []}


if __name__ == "__main__":
    asked, _ = json.JSONDecoder().raw_decode(sys.stdin.read().rpartition("\nInput:\n")[2].lstrip())
    claims = [{"id": c["id"], "reason": "", **answer(c, asked["sources"])} for c in asked["claims"]]
    print(json.dumps({"claims": claims}))
