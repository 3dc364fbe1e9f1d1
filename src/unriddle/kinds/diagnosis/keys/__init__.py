"""The cheapest key for a table: questions with costs, vague cells, shared names and thresholds.

A vague row is never expanded into its readings. bounds.py and dominance.py have the rules that prune. A position also
costs at least as much as the cells of any question together.

The greedy key comes first: it asks what tells most about the name for its cost. Then wider searches of the key's
subtrees, higher bounds and the proof take turns, in ever longer rounds. The replies to a question raise their bounds
together, in proportion to their weights.

Threads share one cache of values, and put off a question that another is trying. A proved key takes the first best
question in each position, so it is the same on any number of threads. Under `effort` there is one thread.

Equal positions are searched once and share one subtree, whichever reply settled a vague cell. The verifier adds up the
weights of paths that arrive alike, so it too visits each position once.

The greedy key needs no bounds, so a hopeless table is given up before they are prepared. The bounds need to know which
names overlap. If that takes over half the budget, or a million pairs of rows overlap, they assume that all do.

For one move, the greedy key may have 300 positions for each second of the time limit, or unit of effort. A long table
may have two for each row, up to 1,000 a second. Larger keys are as a rule beyond proof. The advice is then the greedy
key's first question alone, which NumPy scores in one pass over the cells. Its only bound is the cost of the cheapest
question.

Weights are whole numbers. Where they pass 64 bits, the kernel gets them rounded down, which keeps its bounds sound. The
same code then finishes the proof as plain Python on big integers, far more slowly.
"""
