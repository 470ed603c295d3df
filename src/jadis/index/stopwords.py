"""Words that say nothing of a text's subject, without their accents.

A word that is empty in one language but a subject in the other (car, son, ton, ours, ai, comment) is not here. Where
it is common it weighs little anyway.
"""

_ENGLISH = """
a about after again all also am an and any are aren as at be because been before being between both but by can could
couldn d did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here hers
herself him himself his how i if in into is isn it its itself just ll m many me much my myself no nor not of on once or
other our ourselves re s she should shouldn so some such t than that the their theirs them themselves then there these
they this those through to too us ve very was wasn we were weren what when where which while who whom whose why will
with would wouldn you your yours yourself
"""
_FRENCH = """
afin ainsi alors au aussi aux avaient avais avait avant avec avez avoir avons c ca ce ceci cela celle celles celui ces
cet cette ceux chez combien comme d dans de depuis des donc dont du elle elles en entre es est et etaient etais etait
etant ete etes etre eu eux il ils j je jusqu l la laquelle le lequel les lesquelles lesquels leur leurs lors lorsqu
lorsque lui ma mais mes moi mon n ne ni nos notre nous ont ou par pas peut pour pourquoi puisqu qu quand que quel quelle
quelles quels qui quoi sa se sera serait ses si soit sommes sont sous suis sur ta te tes toi tres tu un une vos votre
vous y
"""
STOP_WORDS = frozenset((_ENGLISH + _FRENCH).split())
