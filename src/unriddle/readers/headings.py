"""What the usual headings of rows and columns say. Each pattern is for the whole of a `plain` heading."""

import re

from unriddle.readers.numerals import narrowed
from unriddle.readers.spellings import fold
from unriddle.readers.units import is_unit

_IN_BRACKETS = re.compile(r"(.*?) ?[(\[] ?(?:in )?([^()\[\]]*?) ?[)\]]")
_LAST_WORD = re.compile(r"(.+?)(?: in |, | ?/ ?|[ _])([^\s_]{1,9})")
_SURE_UNITS = {"mm", "cm", "km", "\u00b5m", "um", "nm", "mg", "kg", "ml", "mv", "hz", "khz", "psi", "kpa", "\u00b0c"}

FAULTS = re.compile(
    r"(?:(?:possible|probable|likely|root|main) )?"
    r"(?:fault|failure|cause|diagnos[ie]s|prognosis|disease|disorder|defect|secret)s?(?: mode| name| type)?"
)
"""Headings of things that have no mass, beside which Weight means a likelihood."""
NAMES = re.compile(
    rf"{FAULTS.pattern}|(?:\w+ ){{0,2}}names?|species|taxon|taxa|organism|animal|character|person|class|variety|label"
    r"|nom|nombre|nome|naam|esp[e\u00e8]ces?|especies?|fehler|ursache"
)
PROBLEMS = re.compile(r"(?:problem|trouble|complaint|issue|error|condition|symptom)s?")
"""These name the rows of some charts, and are the question of others."""
QUESTIONS = re.compile(
    r"(?:test|question|symptom|sign|sensor|residual|check|feature|trait|attribute|characteristic|propert(?:y|ie))s?"
    r"|characters|(?:\w+ )(?:tests?|characteristics?)|merkmale?|caract[e\u00e8]res?"
)
NUMBERED_FAULT = re.compile(r"f ?\d+|fault ?\w+")
CHANCES = re.compile(
    r"(?:prior |relative )?(?:prob|probabilit(?:y|ies)|priors?|likelihood|prevalence)"
    r"|wahrscheinlichkeit|probabilit[\u00e9\u00e0]|probabilidade?"
)
WEIGHTS = re.compile(r"weights?|frequenc(?:y|ies)|freq|counts?")
"""These say how likely a row is in some tables, and are measured in others."""
LIKE_WEIGHTS = re.compile(
    r".*\b(?:prob|probability|likelihood|chance|odds|h\u00e4ufigkeit|incidence|occurrences?|cases|sightings|possibility)\b.*"
    r"|failure rate|p|%|share|percent|percentage"
)
NOTES = re.compile(
    r"(?:\w+ ){0,2}(?:notes?|comments?|remarks?|descriptions?|explanations?|summary|fix|fixes|remedy|remedies|advice)"
    r"|what to do|how to fix(?: it)?|(?:corrective|recommended|suggested|remedial|possible|final) \w+"
    r"|bemerkung(?:en)?|abhilfe|remarques?|ma(?:ss|\u00df)nahmen?|behebung|rem[e\u00e8]des?|notas?|next steps?"
)
LIKE_NOTES = re.compile(
    r"(?:\w+ )?(?:action|solution|repair|treatment|resolution|recommendation|cause)s?(?: \w+)?"
    r"|details|misc|prevention|management|therapy|cure|l\u00f6sung|soluci\u00f3n|tratamiento|traitement"
)
LEADS = re.compile(r"go ?to|leads? to")
STATES = re.compile(r"(?:character )?states?|values?|reply|answer")
CHECKS = re.compile(r"(?:test|check)s?|what to check|how to (?:check|test)")
"""Charts of faults give an instruction for each row under these."""
IDENTIFIERS = re.compile(
    r"(?:\w+ ){0,2}(?:id|url|link|website|e ?mail|phone|telephone|tel|mobile|image|photo|picture|doi|address)"
    r"(?: no| number)?|#|no|nr|index|row|(?:serial|part|catalog(?:ue)?|specimen|s|sl|sr) (?:no|number)|serial"
    r"|unnamed: 0|specimen|voucher|accession|legend|page"
)
LIKE_IDENTIFIERS = re.compile(
    r"(?:source|reference|citation|author|owner|contact|collector|synonym|cost|price)s?|(?:repair|part|parts) costs?"
    r"|(?:date )?(?:added|updated|modified|created)(?: by)?|last \w+ed"
    r"|total|date|(?:checked|reported|entered|recorded) by"
    r"|key|priority|urgency|latin|binomial|down ?time|spare parts?|parts? needed"
)
RANKS = re.compile(r"(?:sub|super)?(?:kingdom|phylum|class|order|family|tribe|genus)")
WORDS = re.compile(r"(?:word|answer|solution|secret|guess|guesse|list|word ?list|lemma)s?")
SECRETS = re.compile(rf"{WORDS.pattern}|{NAMES.pattern}|codes?")
RANKING = re.compile(rf"{IDENTIFIERS.pattern}|rank|position|day|date|year")
NO_WEIGHTS = re.compile(rf"{RANKING.pattern}|length|.*\b(?:rank|zipf|log(?:10|2)?)\b.*")
SIGNS = re.compile(r"(?:symptom|sign|finding|feature|trait|tag|indication)s?")
MEASURED = re.compile(
    r".*\b(?:length|width|height|depth|size|diameter|span|wingspan|mass|weight|age|temp|temperature|pressure|volts?"
    r"|voltage|current|resistance|speed|frequency|hardness|density|ph|year)\b.*"
)
AGES = re.compile(r".*\b(?:age|year|decade|born|built)\b.*")
"""Under these, 30s is a decade."""
CODES = re.compile(r".*\b(?:code|type|kind|class|group|category|state|status|beeps?|blinks?|flashes)\b.*")

COSTS = re.compile(r"(?:test |question )?costs?(?: (?:of|per|in|to) .*| ?[$\u00a3\u00a5\u20ac])?")
LIKE_COSTS = re.compile(r"(?:\w+ )?(?:costs?|time|price|duration|minutes|effort|kosten|co[u\u00fb]ts?)\b.*")
TOTALS = re.compile(r"(?:grand |sub ?)?(?:total|sum|summe|average|mean)s?")
UNITS = re.compile(r"[(\[]?units?[)\]]?")
_ABOUT_COLUMNS = re.compile(
    rf"{QUESTIONS.pattern}|(?:\w+ )?(?:id|group|kind|type|help|hint|description|notes?|comments?|source|category)"
    rf"|no|#|states|{UNITS.pattern}"
)
"""Rows that describe the columns, and are no secrets."""
NEEDS = re.compile(r"needs|requires|prerequisites?|depends on|only if")
ERRORS = re.compile(r"errors|error rates?|false (?:readings|replies)")


def plain(heading: str) -> str:
    """The heading in lower case, with blanks between its words, and without a last part in brackets."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID)", " ", narrowed(heading[:200]))
    if (found := _IN_BRACKETS.fullmatch(text)) and found[1]:
        text = found[1]
    return fold(re.sub(r"_en$|[-_.]|:$| %$|^#(?=\w)", " ", text))


def says(pattern: re.Pattern[str], heading: str) -> bool:
    return bool(pattern.fullmatch(plain(heading)))


def is_about_columns(name: str) -> bool:
    return says(_ABOUT_COLUMNS, name) or (name[:1] == "#" and name[1:].isidentifier())


def unit_of(heading: str) -> str:
    """The unit in `Length (cm)` or `length_mm`, if there is one. The (s) of a plural is none, nor a limit's."""
    if found := _IN_BRACKETS.fullmatch(narrowed(heading[:200])):
        return found[2] if is_unit(found[2]) and not re.search(r"\w\(s\)$", heading) else ""
    found = _LAST_WORD.fullmatch(narrowed(heading[:200]))
    is_limit = found and re.search(r"[<>\u2264\u2265] ?[\d.,]+$|(?:over|under|than) [\d.,]+$", found[1])
    return found[2] if found and not is_limit and found[2].casefold() in _SURE_UNITS else ""
