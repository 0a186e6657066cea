"""Reads the output of `e2e schema`, and prints the keys and fixed words that may stand under each key."""

import json
import sys
from collections import defaultdict


def plan_keys(schema):
    """Named by the key above them and not by a class, so that the code may be rearranged."""
    found, followed = defaultdict(set), set()

    def read(part, owner):
        if not isinstance(part, dict):
            return
        if (name := part.get("$ref", "").rpartition("/")[2]) and (name, owner) not in followed:
            followed.add((name, owner))
            read(schema["definitions"][name], "step" if name == "step" else owner)
        found[owner].update(map(str, part.get("enum", ())), part.get("properties", ()))
        for key, inner in [*part.get("properties", {}).items(), *part.get("dependencies", {}).items()]:
            read(inner, key)
        for key in ("anyOf", "allOf", "items", "additionalProperties", "propertyNames"):
            for inner in part[key] if isinstance(part.get(key), list) else [part.get(key)]:
                read(inner, owner)

    read(schema, "(top)")
    return {owner: keys for owner, keys in found.items() if keys}


if __name__ == "__main__":
    for owner, keys in sorted(plan_keys(json.load(sys.stdin)).items()):
        print(owner, *sorted(keys))
