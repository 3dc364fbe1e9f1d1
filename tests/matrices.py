"""A small NEXUS file and a small DELTA data set, each with most of what its format offers."""

NEXUS = """#NEXUS [made-up [nested] trees]
BEGIN TAXA;
  DIMENSIONS NTAX=4;
  TAXLABELS Ash 'Bird''s cherry' Red_cedar Dock;
END;
BEGIN CHARACTERS;
  TITLE Form;
  DIMENSIONS NCHAR=3;
  FORMAT MISSING=? GAP=- MATCHCHAR=. SYMBOLS="0~2" EQUATE="E=(01)" INTERLEAVE;
  CHARSTATELABELS 1 leaf_edge / smooth 'toothed, or lobed' spiny, 3 Bark / grey;
  MATRIX
    Ash              00
    'Bird''s cherry' 1{01}
    Red_cedar        .-
    dock             E?

    Ash              0
    'Bird''s cherry' 1
    Red_cedar        (0,1)
    dock             .
  ;
END;
BEGIN CHARACTERS;
  TITLE Size;
  DIMENSIONS NCHAR=1;
  FORMAT DATATYPE=CONTINUOUS ITEMS=(MIN MAX SAMPLESIZE);
  CHARLABELS Height;
  MATRIX
    4 (0.5 1.5e0 300)
    1 (12 30 7)
    2 (5 12 ?)
  ;
END;
BEGIN TREES; TREE one = (Ash,Dock); END;
"""

DELTA = {
    "chars": r"""*SHOW Made-up flies.
*CHARACTER LIST
#1. wings <presence>/
   1. present <<implicit>>/
   2. absent/
#2. wings <colour <ask Jo>>/
   1. red/ 2. black and/or grey/ 3. yellow <at least when young>/
#3. bristles/
   1. none/ 2. few (1-4)/ 3. many/
#4. <number of> legs/
#5. body/ mm long/
#6. <remarks>/
#7. wing spots/
   1. round/ 2. square/
""",
    "items": r"""*ITEM DESCRIPTIONS
# \i{}Musca alba\i0{} <L.>/
2,1-3 3,1-3 4,4-6 5,(1-)2-3(-4.5) 6<On \b{}fruit\b0{} <<check>> * SEE NOTES> 7,1
#+ \i{}Musca alba\i0{} var. minor/ 1,2 5,0.5
# Musca b\'e9lla/ 1 3,V 4,6/8 5,U
# Musca cana/ 1,1/2 2<mostly>,2<dull
   in winter>&3 3,2/- 4,- 5,-1--0.5
""",
    "specs": """*NUMBER OF CHARACTERS 7 *MAX NUM OF STA 3
*CHA TYP 3,OM 4,IN
   5,RN 6,TE
*NUMBERS OF STATES 2-3,3
*IMPLICIT VALUES 1,1:2
*DEPENDENT CHARACTERS 1,2:2 2,2/3:7
*CHARACTER RELIABILITIES 1,8
*ITEM ABUNDANCES 1,7 3-4,4
""",
}


def cells(game):
    """From each question to the replies that each row allows."""
    return {
        column.name: [[column.values[place] for place in cell] for cell in column.allowed]
        for column in game.table_rules.table.columns
    }
