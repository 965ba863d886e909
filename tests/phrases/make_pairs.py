"""Prints codegen/src/lint/english/pairs.txt. It downloads GPT-2, and takes a few minutes.

It needs torch, transformers and better-profanity. It reads the two lexicons beside that file, and none
of the phrases that lint is scored on.
"""

from pathlib import Path

import torch
from better_profanity import profanity
from transformers import AutoModelForCausalLM, AutoTokenizer

HEADER = """\
# Which nouns follow a word when it is a noun, and which when it is a verb: "audit trail", but "audit
# the code". A line has the word, the first kind, a bar, and the second kind, all in the singular.
# tests/phrases/make_pairs.py writes this file from the probabilities of OpenAI's GPT-2 (MIT licence).
"""
MODEL = "openai-community/gpt2"
AS_A_NOUN = ["Check the", "This tool returns the", "Information about"]
# What comes before the verb, and what comes between it and its object.
AS_A_VERB = [("You can", " the"), ("This tool lets you", " a"), ("Use this tool to", "")]
FIRST_WORDS, SECOND_WORDS, COMPOUNDS, OBJECTS = 2000, 5000, 16, 10
# A noun must be this much likelier in one use than in the other, as a natural logarithm.
LEAST_LEAN = 1.5

source = Path(__file__).parents[2] / "codegen/src"
tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModelForCausalLM.from_pretrained(MODEL)
tokenizer.pad_token = tokenizer.eos_token


def lines(file: str) -> list[list[str]]:
    return [line.split() for line in (source / file).read_text().splitlines() if line and line[0] != "#"]


marks = {word: set(own) for word, own, *_ in lines("lint/english/wordnet.txt")}
listed = [word for line in lines("released/english/verbs.txt") for word in line]
usual_verbs = set(listed[: listed.index("[head]")])
# The words that are common enough to be one token, which a space opens.
vocabulary = tokenizer.get_vocab().items()
tokens = {
    text[1:]: token for text, token in vocabulary if text[0] == "Ġ" and text[1:].isascii() and text[1:].islower()
}
tokens = {
    word: token for word, token in tokens.items() if word in usual_verbs or not profanity.contains_profanity(word)
}


def singular(word: str) -> str | None:
    """`None` for a word that is no noun."""
    stems = [word.removesuffix(end) + own for end, own in [("ies", "y"), ("s", ""), ("es", "")] if word.endswith(end)]
    forms = [word] if word.endswith("ss") else [*stems, word]
    return next((form for form in forms if len(form) > 2 and marks.get(form, set()) & set("ftn")), None)


@torch.inference_mode()
def following(texts: list[str]) -> torch.Tensor:
    """For each text, the log probability of each token to come next."""
    rows = []
    for start in range(0, len(texts), 100):
        batch = tokenizer(
            [tokenizer.bos_token + text for text in texts[start : start + 100]], padding=True, return_tensors="pt"
        )
        states = model.transformer(**batch).last_hidden_state
        last = states[range(len(states)), batch.attention_mask.sum(1) - 1]
        rows.append(model.lm_head(last).log_softmax(1))
    return torch.cat(rows)


def by_noun(log_probabilities: torch.Tensor, forms: list[list[int]]) -> torch.Tensor:
    """A column for each noun, with its singular and its plural added up."""
    return torch.stack([log_probabilities[:, own].logsumexp(1) for own in forms], 1)


opening = following([*AS_A_NOUN, *(before for before, _ in AS_A_VERB)]).mean(0)
verbs = [
    word for word in tokens if word in usual_verbs or marks.get(word, set()) & set("vV") and marks[word] & set("ftna")
]
verbs = sorted(sorted(verbs, key=lambda word: -opening[tokens[word]])[:FIRST_WORDS])

forms: dict[str, list[int]] = {}
for word, token in sorted(tokens.items()):
    if noun := singular(word):
        forms.setdefault(noun, []).append(token)
nouns, columns = list(forms), list(forms.values())
as_noun = by_noun(
    sum(following([f"{before} {verb}" for verb in verbs]) for before in AS_A_NOUN) / len(AS_A_NOUN), columns
)
as_verb = by_noun(
    sum(following([f"{before} {verb}{after}" for verb in verbs]) for before, after in AS_A_VERB) / len(AS_A_VERB),
    columns,
)

# What holds for a noun after every word, or for every noun after one word, says nothing of a pair.
lean = as_noun - as_verb
lean -= lean.mean(0)
lean -= lean.mean(1, keepdim=True)
usage = torch.logaddexp(as_noun, as_verb).mean(0)
is_common = usage >= usage.topk(SECOND_WORDS).values[-1]


def best(likelihood: torch.Tensor, lean: torch.Tensor, count: int) -> list[str]:
    """The nouns that are both likely and telling."""
    worth = torch.where(is_common & (lean > LEAST_LEAN), likelihood + 3 * lean.log(), -torch.inf)
    return sorted(nouns[at] for at in worth.topk(count).indices if worth[at].isfinite())


print(HEADER, end="")
for row, verb in enumerate(verbs):
    print(verb, *best(as_noun[row], lean[row], COMPOUNDS), "|", *best(as_verb[row], -lean[row], OBJECTS))
