"""Games described in propositional logic, after Klimos's COBRA: the language, its builder and its analyses."""
