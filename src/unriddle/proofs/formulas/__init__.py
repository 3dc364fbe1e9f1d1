"""Formulas for every number of colours, after Peczarski. kinds/patterns/ does the work.

1. Patterns. Colours that no guess has held are alike, and are written as a star. A position is then a *pattern*, such
   as `(0,*) | (*,1)`, with m colours in each star. Up to permutations of pegs and colours, only finitely many patterns
   can arise. Questions may hold an *additional colour* `a` that no candidate has. That can only help, and it makes a
   pattern's value independent of how many colours have been ruled out.
2. Equations. Each question of a pattern, up to symmetry, splits it into patterns and finite sets. The finite sets are
   solved by search. The pattern's value is the least over its questions, so all values follow for m = 0, 1, 2, …. A
   question is allowed only if the star has the colours that it spells out, and an empty pattern is worth 0.
3. Fit. Polynomials in m, one for each residue, are fitted to every pattern's values. That is only a guess.
4. Induction. With the formulas in place of the values, the difference between an equation and its pattern's formula is
   a polynomial in k, where m = m0 + k * period. Written in the binomials C(k, j), it must have no negative coefficient,
   and for one equation of each pattern and residue it must vanish. The formulas must also equal the values just below
   m0. All of this is in whole numbers. For the three-peg totals m0 is 51.
5. The real game. A colour that has been ruled out can stand for `a`. The few positions that lack one are searched with
   legal questions only, which gives the real value for each n. If that meets the bound at a large enough n, the same
   questions meet it at n + period; kinds/patterns/proof.py has the argument. Every n up to there is checked.
"""
