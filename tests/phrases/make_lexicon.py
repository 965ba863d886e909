"""Prints codegen/src/lint/english/wordnet.txt, from the folder that holds WordNet 3.0's files.

On Debian: apt install wordnet-base wordnet-sense-index, and give it /usr/share/wordnet.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

HEADER = """\
# Derived from WordNet 3.0, Copyright 2006 by Princeton University. All rights reserved. Its terms are
# in LICENSE-WORDNET. tests/phrases/make_lexicon.py writes this file. After each word:
#   v    it can be a verb
#   V    it is a verb, in more than two of three uses
#   a    it is an adjective, more often than a noun
#   f    it is a noun, mostly for a fact: an attribute, an amount, a relation, a state or a time
#   t    it is a noun, mostly for a thing that can be seen: an object, a being, a group or a place
#   n    it is another noun
#   x    it is an adjective that negates another by a prefix
#   c    it is a verb that also opens a compound noun, which has a line too: "exchange_rate"
# A word that is both verb and noun is then followed by the broader verbs for it: "mail" by "send".
"""
NOUN, VERB, ADJECTIVE, ADVERB, SATELLITE = "12345"
# The lexicographers' files for attribute, cognition, quantity, relation, state and time.
FACTS = {7, 9, 23, 24, 26, 28}
# Those for animal, artifact, body, food, group, location, object, person, plant and substance.
THINGS = {5, 6, 8, 13, 14, 15, 17, 18, 20, 27}
PREFIXES = ["un", "non", "in", "im", "il", "ir", "dis"]
ADJECTIVE_ENDINGS = ("able", "ible", "ive", "ent", "ant", "al", "ate", "ete")

folder = Path(sys.argv[1])
# A sense counts once for being listed, and once for each use in the tagged corpus.
uses: dict[str, Counter[str]] = defaultdict(Counter)
is_attested: set[str] = set()
compounds: set[str] = set()
verb_senses: dict[str, set[str]] = defaultdict(set)
for line in (folder / "index.sense").read_text().splitlines():
    key, sense, _, count = line.split()
    word, place = key.split("%")
    kind, file, *_ = place.split(":")
    if word.isalpha():
        uses[word][ADJECTIVE if kind == SATELLITE else kind] += int(count) + 1
        uses[word]["facts"] += (int(count) + 1) * (kind == NOUN and int(file) in FACTS)
        uses[word]["things"] += (int(count) + 1) * (kind == NOUN and int(file) in THINGS)
        if kind == VERB:
            verb_senses[word].add(sense)
        if int(count) > 0:
            is_attested.add(word)
    elif kind == NOUN and word.replace("_", "", 1).isalpha():
        compounds.add(word)
# Only those that open with a verb could be mistaken for an order.
compounds = {pair for pair in compounds if pair.split("_")[0] in verb_senses}
openers = {pair.split("_")[0] for pair in compounds}

# The pairs of adjectives that WordNet marks as opposites.
synsets = {line[:8]: line.split() for line in (folder / "data.adj").read_text().splitlines() if line[0] != " "}
opposites: set[tuple[str, str]] = set()
for fields in synsets.values():
    for at in (at for at, field in enumerate(fields[: fields.index("|")]) if field == "!"):
        source, target = int(fields[at + 3][:2], 16), int(fields[at + 3][2:], 16)
        pair = fields[2 + 2 * source], synsets[fields[at + 1]][2 + 2 * target]
        opposites.add((pair[0].split("(")[0], pair[1].split("(")[0]))

# For each sense of a verb, the words of the senses above it. Only the usual verbs of tools are kept.
listed = (Path(__file__).parents[2] / "codegen/src/released/english/verbs.txt").read_text().splitlines()
usual = {word for line in listed[: listed.index("[noun]")] if not line.startswith("#") for word in line.split()}
verbs = {line[:8]: line.split("|")[0].split() for line in (folder / "data.verb").read_text().splitlines()}
broader: dict[str, set[str]] = defaultdict(set)
for sense, fields in verbs.items():
    for above in (verbs[fields[at + 1]] for at, field in enumerate(fields) if field == "@"):
        broader[sense] |= usual.intersection(above[4 : 4 + 2 * int(above[3], 16) : 2])


def is_negated(word: str, prefix: str) -> bool:
    """"Informed" and "inbound" only look it, so the Latin prefixes need more than an adjective after them."""
    stem = word.removeprefix(prefix)
    is_likely = prefix in ["un", "non"] or prefix != "dis" and stem.endswith(ADJECTIVE_ENDINGS)
    are_adjectives = uses[word][ADJECTIVE] > uses[word][NOUN] and stem in uses and uses[stem][ADJECTIVE] > 0
    return stem != word and len(stem) > 3 and ((word, stem) in opposites or is_likely and are_adjectives)


lines = [f"{pair} n" for pair in compounds]
for word, own in sorted(uses.items()):
    is_adjective = own[ADJECTIVE] > own[NOUN]
    negates = any(is_negated(word, prefix) for prefix in PREFIXES)
    total = sum(own[kind] for kind in [NOUN, VERB, ADJECTIVE, ADVERB])
    noun = "f" if 2 * own["facts"] > own[NOUN] else "t" if 2 * own["things"] > own[NOUN] else "n"
    marks = [
        "V" if 3 * own[VERB] > 2 * total else "v" if own[VERB] else "",
        "a" if is_adjective else "",
        noun if own[NOUN] else "",
        "x" if negates else "",
        "c" if word in openers else "",
    ]
    # Rare words are left out, but for verbs and for those that could be mistaken for "no" and a word.
    is_wanted = own[VERB] or negates or word in is_attested or total > 1 or word.startswith("no")
    if is_wanted and len(word) > 1 and any(marks):
        others = {other for sense in verb_senses[word] for other in broader[sense] if own[NOUN]}
        lines.append(" ".join([word, "".join(marks), *sorted(others - {word})]))
print(HEADER + "\n".join(sorted(lines)))
