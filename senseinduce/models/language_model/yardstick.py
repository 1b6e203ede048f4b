"""Model-written sentences that show how a model reads an ordinary word, and a person's name.

A word's states are measured from the mean of these. From the mean of its own usages, a word with
one sense would look as varied as any other. English serves a multilingual model in any language.
"""

from senseinduce.corpus.concordance import Example

_WORDS = """
The council voted last night to close the old |library| on the corner.
She |carried| the boxes up three flights of stairs and sat down to rest.
Prices rose sharply in the |autumn|, and wages did not follow.
A thin layer of |dust| covered the piano and the books beside it.
The treaty was |signed| in 1648, after thirty years of war.
These cells divide more |slowly| when the temperature falls.
He had never been so |tired| in his life, and it was only noon.
The |results| suggest that the drug has little effect on children.
Our train was late, so we missed the |wedding| by an hour.
You can |change| the password from the menu at the top of the page.
The river floods every year, and the |farmers| have learned to live with it.
Critics called the film a |failure|, but audiences loved it.
Nothing in the |law| prevents a tenant from keeping a dog.
They |argued| about money until the candles had burned out.
Add the onions to the |pan| and stir them until they are soft.
The army reached the |coast| in May and waited there for ships.
Is there any |reason| to think that the witness was lying?
The company |employs| about four thousand people in six countries.
A |narrow| path leads through the woods to a ruined chapel.
In the second half the visitors scored twice, and the |crowd| went home.
Her |theory| explains why the planets move as they do.
I |remember| my grandfather reading the newspaper aloud at breakfast.
The engine makes a strange |noise| whenever the car turns left.
Many |species| of insect survive the winter as eggs.
The king granted them |freedom| of worship and the right to trade.
Unemployment |remains| high in the north despite the new factories.
He put his |hand| on her shoulder and said nothing for a while.
The second |chapter| deals with the history of the language.
It was a |serious| mistake, and the minister resigned within a week.
Students must complete the |course| before they may sit the examination.
The wind |dropped| at sunset and the sea grew calm.
Their first |album| sold poorly, and the singer left the group.
Each |number| in the series is the sum of the two before it.
We have no |doubt| that the nation will meet this challenge.
The walls were |built| of stone brought from a nearby quarry.
Doctors advise |patients| to drink water and to stay in bed.
There is a small |difference| between the two versions of the story.
The children |laughed| and ran out into the snow without their coats.
Most of the |population| lives in towns along the main road.
God has shown us |mercy|, said the priest, and we must show it too.
The new |system| stores every record twice, in case a disk should fail.
She wore a |green| dress and a hat that had been her mother's.
Police are looking for a |man| who was seen near the station on Friday.
The committee will |consider| the proposal at its next meeting.
Light from the |window| fell across the table and the unopened letter.
The |growth| of the cities brought disease as well as wealth.
Nobody |knows| who painted it, or how it came to the museum.
After a long |silence| the judge asked him to repeat the question.
"""
_PEOPLE = """
The novel was written by Margaret |Stone| and published in 1932.
General |Wood| ordered his men to retreat across the river.
In 1987, |Baker| was elected to the senate, where he served two terms.
According to Dr. |Fox|, the results were never checked.
The film stars Tom |Hill| as a lawyer who loses his memory.
|Miller| said that she would not comment on the case.
He married |Rose| in the spring, and they had three children.
The theory was proposed by |Bell| and his colleagues at the university.
Her friend Peter |Swift| (born 1951) is an American painter.
The detective, Sally |Brook|, solves the mystery in the last chapter.
A late goal by |Carter| won the match for the home side.
Critics have compared his poems with those of Eliot, |Frost| and Auden.
"""
_OTHER_NAMES = """
Shares in |Shell| fell after the company cut its forecast.
The software was bought by |Oracle| and is no longer sold.
They moved to |Reading|, a town to the west of London.
The ship sailed around |Cape| Horn and into the Pacific.
He joined the |Labour| Party while he was a student.
The probe will reach |Mercury| after a voyage of seven years.
She studied at the Royal |College| of Music for three years.
The |Eagles| lost the final by two points.
The song appears on their album |Harvest|, released in 1972.
He drove a red |Mustang| with a broken headlight.
The Supreme |Court| refused to hear the appeal.
The new phone from |Samsung| has a larger screen and a faster processor.
"""


def _usages(text: str) -> list[Example]:
    parts = (line.split("|") for line in text.strip().splitlines())
    return [Example(a + word + b, len(a), len(a + word), "") for a, word, b in parts]


WORDS, PEOPLE, OTHER_NAMES = map(_usages, (_WORDS, _PEOPLE, _OTHER_NAMES))
