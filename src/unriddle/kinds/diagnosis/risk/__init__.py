"""The key of least risk for a table with errors or chances. `least_risk.py` is the way in.

The risk of a position is the least of naming the likeliest name, and of each question's price plus the risks after its
replies. bounds.py has the first lower bounds. A reply that costs nothing cannot raise the risk, which gives another,
except under a limit on questions.

The greedy key comes first, with ever finer branches: it asks what tells most about the name for its price. Then two
steps take turns. One tries several questions at each position, judges each by a simpler search, and nests up to three
deep. The other is a branch and bound that leaves a position alone if its bounds are within a cutoff. The cutoff falls
to nothing, so the lower bound rises until it is a proof. Small tables are proved; on large ones the bound stays far
below the key. So without a limit the search ends after an effort of 7.

Unless the key is proved, a subtree gives way to a name if it saves under a ten-thousandth of the risk for each of its
branches. Beyond 20 names that share shrinks in proportion.

One move in a long table needs no key. If the greedy key cannot be finished, the search tries four questions at each
position, up to a horizon that moves out while the budget lasts. There it prices the entropy that is left at the rate of
the best first question.
"""
