# Twenty-five residents in fourteen households, for experiments on how news spreads.
# Only Celia knows of her party, and only Hugo of his candidacy. No biography mentions either.
format: 1
slug: larkspur
name: Larkspur
language: en
seed: 1

map: |
  TTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
  TTTTTTT.T.TT..........T*..TTT...T.TT.....TTTTT*TT.T.TTTT
  T*.....*..*................................*....*.....TT
  TT...................*...............................*.T
  T.............................................T....T..TT
  TT.................................*...................T
  TT.T..........................................*........T
  TT................................*.......*.*.....T....T
  TT....=======================================...T......T
  T.............*.=..*.......=........=..........*......*T
  TT.......T......=..*.*.....=........=............T....TT
  T...T...........=..........=........=.............*T*.TT
  TT.....T....T...=..........=........=*............*....T
  TT.*............=..........=........=*.*........*.*...TT
  T...............=..........=........=*................TT
  TT...........*..=..........=........=..................T
  TT..............=...###############.=.......*.......T..T
  TT..............=...###############.=.................*T
  T.*............*=...###############.=...............*.TT
  TT..............=...###############.=.................TT
  T...================###############===============.....T
  TT..............=...###############.=..................T
  T.......*.....*.=...###############.=............*.....T
  T...............=...###############.=..................T
  T...T...........=...###############.=.............T....T
  TT..............=.*........=........=...........T......T
  TT..............=..........=........=..................T
  T.fffffffffffff.=..........=........=..................T
  T.f,,,,,,,,,,,f.=..........=.*......=..................T
  T.f,,,,,,,,,,,f.=..........=........=............*....TT
  T.f,,,,,,,,,,,f.=..........=........=.................TT
  TTf,,,,,,,,,,,===================================......T
  TTf,,,,,,,,,,,f.*.....................................TT
  TTf,,,,,,,,,,,f......T...................~~~~~~~~......T
  TTf,,,,,,,,,,,f...T......*.............~~~~~~~~~~~~...TT
  TTfffffffffffff........................~~~~~~~~~~~~...TT
  TT.....*..................................~~~~~~.......T
  T..T...T.T*...TT..T.T.TT..T...TT...T..T..T.TT..TTT.T..TT
  TTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
places:
  - {slug: plaza, name: "the plaza", kind: plaza, x: 20, y: 16, w: 15, h: 9, door: [27, 23]}
  - {slug: well, name: "the well", kind: well, x: 26, y: 19, w: 3, h: 2, door: [27, 21]}
  - {slug: cafe, name: "the cafe", kind: cafe, x: 19, y: 12, w: 6, h: 4, door: [22, 16]}
  - {slug: market, name: "the market", kind: market, x: 29, y: 12, w: 6, h: 4, door: [31, 16]}
  - {slug: workshop, name: "the workshop", kind: workshop, x: 38, y: 16, w: 5, h: 4, door: [40, 20]}
  - {slug: fields, name: "the fields", kind: fields, x: 3, y: 28, w: 11, h: 7, door: [13, 31]}
  - {slug: grove, name: "the grove", kind: grove, x: 44, y: 4, w: 9, h: 7, door: [45, 8]}
  - {slug: home-marsh, name: "the Marsh house", kind: home, x: 6, y: 4, w: 4, h: 4, door: [8, 8]}
  - {slug: home-okafor, name: "the Okafor house", kind: home, x: 12, y: 4, w: 4, h: 4, door: [14, 8]}
  - {slug: home-lindqvist, name: "the Lindqvist house", kind: home, x: 18, y: 4, w: 4, h: 4, door: [20, 8]}
  - {slug: home-haddad, name: "the Haddad house", kind: home, x: 23, y: 4, w: 4, h: 4, door: [25, 8]}
  - {slug: home-pryce, name: "the Pryce house", kind: home, x: 30, y: 4, w: 4, h: 4, door: [32, 8]}
  - {slug: home-tanaka, name: "the Tanaka house", kind: home, x: 37, y: 4, w: 4, h: 4, door: [39, 8]}
  - {slug: home-boone, name: "the Boone house", kind: home, x: 4, y: 16, w: 4, h: 4, door: [6, 20]}
  - {slug: home-ferreira, name: "the Ferreira house", kind: home, x: 10, y: 16, w: 4, h: 4, door: [12, 20]}
  - {slug: home-quill, name: "the Quill house", kind: home, x: 45, y: 16, w: 4, h: 4, door: [47, 20]}
  - {slug: home-novak, name: "the Novak house", kind: home, x: 18, y: 27, w: 4, h: 4, door: [20, 31]}
  - {slug: home-adeyemi, name: "the Adeyemi house", kind: home, x: 23, y: 27, w: 4, h: 4, door: [25, 31]}
  - {slug: home-rao, name: "the Rao house", kind: home, x: 30, y: 27, w: 4, h: 4, door: [32, 31]}
  - {slug: home-dunmore, name: "the Dunmore house", kind: home, x: 39, y: 27, w: 4, h: 4, door: [41, 31]}
  - {slug: home-lodgers, name: "the lodging house", kind: home, x: 45, y: 27, w: 4, h: 4, door: [47, 31]}

residents:
  - slug: celia
    name: Celia
    role: cafe owner
    home: home-marsh
    workplace: cafe
    biography: >-
      Celia took over the cafe when her husband died, and cannot bear an empty room. She is warm, talkative and
      overdoes everything. She feeds people who cannot pay and hides the losses from her son Ned. She wants the
      village to feel like one family again.
    voice: Celia is effusive, calls everyone love, and presses food on them.
    look: {skin: "#e9b48a", hair: "#6e5a48", hair_style: bun, shirt: "#e0655a", accessory: apron}
    baselines: {mood: 0.68, anxiety: 0.34, trust: 0.7, social_need: 0.78, energy: 0.66}
    regards: {ned: 35, hugo: 15, maud: 25, pilar: 20, rufus: -10}
    memories:
      - I am giving a lantern party at the cafe tomorrow at 5 pm, and everyone is invited.

  - slug: ned
    name: Ned
    role: cook
    home: home-marsh
    workplace: cafe
    biography: >-
      Ned cooks in his mother Celia's cafe and has seen the account book. He is quiet, dutiful and worried about
      money. He has a train ticket to the coast that he keeps not using. He goes red whenever Yuki comes in.
    voice: Ned mumbles, and trails off before the end of a thought.
    look: {skin: "#e9b48a", hair: "#6e5a48", hair_style: short, shirt: "#f0e2c0", accessory: apron}
    baselines: {mood: 0.55, anxiety: 0.46, trust: 0.58, social_need: 0.36, energy: 0.6}
    regards: {celia: 30, yuki: 30, rufus: -15}

  - slug: hugo
    name: Hugo
    role: retired ferryman
    home: home-okafor
    workplace: plaza
    biography: >-
      Hugo worked the ferry until the river dried, and has had too much time ever since. He is outgoing, stubborn
      and fond of speeches. He believes a canal could bring the water back, and that only he has the nerve to dig
      it. His wife Amara thinks he is too old.
    voice: Hugo booms, and begins with When I was on the river.
    look: {skin: "#6b4330", hair: "#e3dfe6", hair_style: bald, shirt: "#34558f", accessory: sailor_cap}
    baselines: {mood: 0.66, anxiety: 0.3, trust: 0.62, social_need: 0.72, energy: 0.6}
    regards: {amara: 35, celia: 15, greta: -20, dov: 15}
    memories:
      - I am running for mayor, and I mean to dig a canal.

  - slug: amara
    name: Amara
    role: herbalist
    home: home-okafor
    workplace: grove
    biography: >-
      Amara grows remedies in the grove and has delivered half the village. She is calm, practical and hard to
      impress. She loves her husband Hugo and punctures his schemes. Her eyes are failing, and she needs an
      apprentice before anyone notices.
    voice: Amara is brief and dry, and answers complaints with a remedy.
    look: {skin: "#6b4330", hair: "#e3dfe6", hair_style: braids, shirt: "#5f8a48", accessory: glasses}
    baselines: {mood: 0.62, anxiety: 0.32, trust: 0.64, social_need: 0.46, energy: 0.48}
    regards: {hugo: 30, fern: 20, ishaan: -10}

  - slug: greta
    name: Greta
    role: keeper of the well
    home: home-lindqvist
    workplace: well
    biography: >-
      Greta measures the well each dawn and chalks the depth on its rim. She is stern, fair and sleeps badly. She
      once let a neighbour take too much, and the well failed for a month. She distrusts anyone who promises more
      water.
    voice: Greta is clipped and exact, and quotes figures.
    look: {skin: "#f6d7bd", hair: "#7a3324", hair_style: ponytail, shirt: "#6c4f9e", accessory: none}
    baselines: {mood: 0.54, anxiety: 0.44, trust: 0.48, social_need: 0.4, energy: 0.58}
    regards: {hugo: -20, rufus: -30, anders: 30, otto: 10}
    memories:
      - The water in the well stands two hands lower than it did in spring.

  - slug: anders
    name: Anders
    role: carpenter
    home: home-lindqvist
    workplace: workshop
    biography: >-
      Anders makes barrels, cradles and coffins, and takes the same care over each. He is gentle, patient and slow
      to speak. He covers for his sister Greta's sharp tongue by mending people's gates for nothing. He is carving
      a chess set and has nobody to play.
    voice: Anders speaks slowly and kindly, in short plain words.
    look: {skin: "#f6d7bd", hair: "#d9542b", hair_style: short, shirt: "#b9834a", accessory: beard}
    baselines: {mood: 0.64, anxiety: 0.28, trust: 0.68, social_need: 0.34, energy: 0.62}
    regards: {greta: 30, kofi: 20, maud: 10}

  - slug: rufus
    name: Rufus
    role: grain dealer
    home: home-pryce
    workplace: market
    biography: >-
      Rufus buys cheap at harvest and sells dear in winter. He is charming, greedy and never forgets a debt. Half
      the village owes him, and he takes that for friendship. He cannot understand why his daughter Tilly is
      ashamed of him.
    voice: Rufus is oily and jovial, and puts a price on everything.
    look: {skin: "#f3cfa8", hair: "#7a3324", hair_style: slick, shirt: "#e2aa35", accessory: moustache}
    baselines: {mood: 0.66, anxiety: 0.3, trust: 0.48, social_need: 0.62, energy: 0.64}
    regards: {tilly: 35, greta: -25, boris: -10, zora: 10}

  - slug: tilly
    name: Tilly
    role: schoolteacher
    home: home-pryce
    workplace: plaza
    biography: >-
      Tilly teaches six children under the awning in the plaza. She is eager, generous and argues on principle.
      She quietly tears pages out of her father Rufus's debt book. She wants a real schoolhouse and will pester
      anyone for planks.
    voice: Tilly is earnest and quick, and corrects people's facts.
    look: {skin: "#f3cfa8", hair: "#7a3324", hair_style: bob, shirt: "#3fa39b", accessory: glasses}
    baselines: {mood: 0.62, anxiety: 0.38, trust: 0.66, social_need: 0.64, energy: 0.7}
    regards: {rufus: -5, anders: 20, fern: 15, leila: 25}

  - slug: samir
    name: Samir
    role: baker
    home: home-haddad
    workplace: cafe
    biography: >-
      Samir is up before anyone to bake in the cafe's oven, and is grumpy by noon. He is proud, diligent and
      touchy about his crust. He needs water for dough and flour from Rufus, and resents both. He sings when he
      believes he is alone.
    voice: Samir grumbles, and sighs before every answer.
    look: {skin: "#c48a5a", hair: "#2a1f24", hair_style: curly, shirt: "#e8e6e0", accessory: apron}
    baselines: {mood: 0.54, anxiety: 0.36, trust: 0.54, social_need: 0.42, energy: 0.64}
    regards: {leila: 35, rufus: -25, celia: 10}
    memories:
      - The last sack of flour from Rufus was a quarter chalk.

  - slug: leila
    name: Leila
    role: letter carrier
    home: home-haddad
    workplace: market
    biography: >-
      Leila carries the post and reads the postcards. She is chatty, nosy and means no harm. She knows who writes
      to whom, and has made two matches and one feud that way. Her husband Samir is asleep whenever she has
      something to tell.
    voice: Leila whispers loudly, and starts with You did not hear it from me.
    look: {skin: "#c48a5a", hair: "#2a1f24", hair_style: long, shirt: "#c94f7c", accessory: beret}
    baselines: {mood: 0.68, anxiety: 0.32, trust: 0.68, social_need: 0.82, energy: 0.7}
    regards: {samir: 30, tilly: 20, maud: 20, ishaan: 5}

  - slug: yuki
    name: Yuki
    role: beekeeper
    home: home-tanaka
    workplace: grove
    biography: >-
      Yuki keeps nine hives at the edge of the grove and prefers them to people. She is shy, curious and notices
      small things. The dry summer is killing the clover, and she steals out at night to water it. She has not
      noticed Ned at all.
    voice: Yuki is soft and exact, and drifts into talking about bees.
    look: {skin: "#f3cfa8", hair: "#2a1f24", hair_style: bob, shirt: "#e8c95a", accessory: straw_hat}
    baselines: {mood: 0.6, anxiety: 0.42, trust: 0.6, social_need: 0.28, energy: 0.56}
    regards: {kenji: 30, amara: 15}
    memories:
      - Two of my hives have swarmed and left for lack of clover.

  - slug: kenji
    name: Kenji
    role: clock mender
    home: home-tanaka
    workplace: workshop
    biography: >-
      Kenji, Yuki's grandfather, mends clocks that nobody winds. He is playful, clever and pretends to be deaf
      when it suits him. He is building a machine to wring water from fog, in a valley that has none. He cheats at
      cards to lose.
    voice: Kenji teases, and answers questions with riddles.
    look: {skin: "#f3cfa8", hair: "#e3dfe6", hair_style: bald, shirt: "#7a8699", accessory: goggles}
    baselines: {mood: 0.7, anxiety: 0.26, trust: 0.66, social_need: 0.54, energy: 0.4}
    regards: {yuki: 40, otto: 20, kofi: 15}

  - slug: boris
    name: Boris
    role: farmer
    home: home-boone
    workplace: fields
    biography: >-
      Boris farms the land his family cleared, and owes Rufus for three years of seed. He is gruff, stubborn and
      ashamed of the debt. He thinks every bucket not poured on a crop is wasted. He drives his twins too hard and
      knows it.
    voice: Boris growls, and blames the weather.
    look: {skin: "#e9b48a", hair: "#7a3324", hair_style: short, shirt: "#8a5a3a", accessory: straw_hat}
    baselines: {mood: 0.5, anxiety: 0.44, trust: 0.5, social_need: 0.3, energy: 0.68}
    regards: {rufus: -35, fern: 25, jory: 20, greta: -10}

  - slug: fern
    name: Fern
    role: farmhand
    home: home-boone
    workplace: fields
    biography: >-
      Fern hoes her father Boris's rows and presses weeds in a book. She is curious, kind and quietly mutinous.
      She wants to learn herbs from Amara but dares not leave her twin Jory with all the work. She names the
      crows.
    voice: Fern is thoughtful, and asks what things are called.
    look: {skin: "#e9b48a", hair: "#7a3324", hair_style: braids, shirt: "#8fbf6a", accessory: overalls}
    baselines: {mood: 0.6, anxiety: 0.38, trust: 0.66, social_need: 0.52, energy: 0.66}
    regards: {jory: 35, amara: 25, boris: 10}

  - slug: jory
    name: Jory
    role: farmhand
    home: home-boone
    workplace: fields
    biography: >-
      Jory is the strongest worker in the fields and the first to start a brawl. He is loud, hot-tempered and
      loyal to his twin Fern. He lost a wrestling match to Kofi last autumn and talks of little else. He would
      like, just once, to be asked his opinion.
    voice: Jory shouts, boasts and takes offence.
    look: {skin: "#e9b48a", hair: "#e3bb5c", hair_style: spiky, shirt: "#c2452d", accessory: overalls}
    baselines: {mood: 0.6, anxiety: 0.32, trust: 0.54, social_need: 0.68, energy: 0.82}
    regards: {fern: 40, kofi: -20, rufus: -30}

  - slug: pilar
    name: Pilar
    role: laundress
    home: home-ferreira
    workplace: market
    biography: >-
      Pilar takes in washing, and so draws more water than anyone and hears about it daily. She is sarcastic,
      hard-working and generous behind people's backs. She is saving to bring her sister from the city. She can
      tell a household's troubles from its sheets.
    voice: Pilar is tart and funny, and has a proverb for everything.
    look: {skin: "#d99a6c", hair: "#d9542b", hair_style: bun, shirt: "#4f86c8", accessory: scarf}
    baselines: {mood: 0.58, anxiety: 0.36, trust: 0.56, social_need: 0.62, energy: 0.68}
    regards: {mateo: 30, greta: -20, celia: 25}
    memories:
      - Somebody cut my washing line and left the sheets in the dust.

  - slug: mateo
    name: Mateo
    role: fiddler
    home: home-ferreira
    workplace: plaza
    biography: >-
      Mateo plays for coins in the plaza and lets his wife Pilar earn the rest. He is carefree, charming and lazy,
      and everybody forgives him. He has been writing the same ballad for eleven years. He fears that it is no
      good.
    voice: Mateo is flowery, and slips into rhyme.
    look: {skin: "#d99a6c", hair: "#6e5a48", hair_style: long, shirt: "#9a3f5c", accessory: moustache}
    baselines: {mood: 0.72, anxiety: 0.3, trust: 0.7, social_need: 0.7, energy: 0.46}
    regards: {pilar: 40, zora: 15, boris: -10}

  - slug: maud
    name: Maud
    role: retired magistrate
    home: home-quill
    workplace: plaza
    biography: >-
      Maud judged the county's disputes for thirty years and now judges passers-by from a bench. She is sharp,
      sociable and bored. She is writing a history of the village in which nobody comes out well. She lives alone
      and dreads the evenings.
    voice: Maud is grand and witty, and cross-examines people.
    look: {skin: "#f6d7bd", hair: "#e3dfe6", hair_style: curly, shirt: "#54365f", accessory: glasses}
    baselines: {mood: 0.58, anxiety: 0.34, trust: 0.54, social_need: 0.7, energy: 0.42}
    regards: {celia: 20, leila: 15, hugo: -10, ishaan: 10}

  - slug: otto
    name: Otto
    role: well digger
    home: home-novak
    workplace: workshop
    biography: >-
      Otto has dug five dry shafts and is sure about the sixth. He is taciturn, hardy and trusts a hazel twig more
      than any map. A cave-in took his brother, and he has worked alone since. His niece Zora is the only one who
      can make him wash.
    voice: Otto uses three or four words at a time.
    look: {skin: "#d99a6c", hair: "#e3dfe6", hair_style: short, shirt: "#6e6a5a", accessory: beard}
    baselines: {mood: 0.52, anxiety: 0.4, trust: 0.52, social_need: 0.22, energy: 0.66}
    regards: {zora: 30, kenji: 15, hugo: -5}
    memories:
      - My hazel twig dipped hard behind the workshop.

  - slug: zora
    name: Zora
    role: fortune teller
    home: home-novak
    workplace: market
    biography: >-
      Zora reads tea leaves at the market and believes none of it. She is playful, clever and a shameless gossip.
      She uses her prophecies to nudge people into doing what they already want. One of them has come true, and it
      has frightened her.
    voice: Zora is theatrical, and speaks in omens.
    look: {skin: "#d99a6c", hair: "#4a3028", hair_style: long, shirt: "#a65cc2", accessory: flower}
    baselines: {mood: 0.64, anxiety: 0.42, trust: 0.58, social_need: 0.74, energy: 0.6}
    regards: {otto: 30, leila: 10, dov: -10}

  - slug: kofi
    name: Kofi
    role: blacksmith
    home: home-adeyemi
    workplace: workshop
    biography: >-
      Kofi shoes, sharpens and patches every bucket in the village. He is calm, generous and laughs easily. He and
      Nia are expecting their first child, and he lies awake counting water. He wishes Jory would let the
      wrestling match go.
    voice: Kofi is hearty and reassuring, and makes bad puns.
    look: {skin: "#8a573a", hair: "#2a1f24", hair_style: short, shirt: "#d9772b", accessory: apron}
    baselines: {mood: 0.68, anxiety: 0.4, trust: 0.68, social_need: 0.58, energy: 0.74}
    regards: {nia: 45, anders: 20, jory: 5}

  - slug: nia
    name: Nia
    role: potter
    home: home-adeyemi
    workplace: market
    biography: >-
      Nia throws water jars and sells more of them the less there is to put in. She is blunt, diligent and seven
      months pregnant. She is tired of being told to sit down. She wants to move somewhere with a river, and has
      not told her husband Kofi.
    voice: Nia is frank and impatient, and hates a fuss.
    look: {skin: "#8a573a", hair: "#2a1f24", hair_style: braids, shirt: "#2f9a78", accessory: scarf}
    baselines: {mood: 0.58, anxiety: 0.42, trust: 0.58, social_need: 0.5, energy: 0.48}
    regards: {kofi: 40, amara: 25, pilar: 15}

  - slug: ishaan
    name: Ishaan
    role: doctor
    home: home-rao
    workplace: plaza
    biography: >-
      Ishaan came from a city hospital after a mistake that he does not discuss. He is anxious, reserved and
      scrupulous. He boils everything and begs others to. It stings that the sick go to Amara first and to him
      second.
    voice: Ishaan is formal and fussy, and asks about symptoms.
    look: {skin: "#c48a5a", hair: "#2a1f24", hair_style: slick, shirt: "#cfe0ee", accessory: glasses}
    baselines: {mood: 0.54, anxiety: 0.54, trust: 0.56, social_need: 0.44, energy: 0.56}
    regards: {amara: -10, maud: 15, greta: 15}
    memories:
      - Three children have had stomach pains from unboiled water.

  - slug: dov
    name: Dov
    role: preacher
    home: home-dunmore
    workplace: grove
    biography: >-
      Dov leads prayers for rain under the oak, to fewer people each week. He is gentle, talkative and has begun
      to doubt. He gives away his water and borrows more from Celia. He will sit with anyone who is sad, whether
      they like it or not.
    voice: Dov is mild and rambling, and tells parables that go nowhere.
    look: {skin: "#e9b48a", hair: "#e3bb5c", hair_style: curly, shirt: "#3d3d4d", accessory: beard}
    baselines: {mood: 0.6, anxiety: 0.38, trust: 0.72, social_need: 0.66, energy: 0.5}
    regards: {celia: 25, hugo: 15, zora: -10}

  - slug: esme
    name: Esme
    role: surveyor
    home: home-lodgers
    workplace: fields
    biography: >-
      Esme arrived last week to map the valley for the county, and knows nobody. She is eager, curious and forever
      lost. Her report will decide whether the village gets a pipeline or is written off. She likes the place
      already, which is against the rules.
    voice: Esme is bright and polite, and apologises for asking so much.
    look: {skin: "#8a573a", hair: "#2a1f24", hair_style: ponytail, shirt: "#8fb8de", accessory: beret}
    baselines: {mood: 0.64, anxiety: 0.42, trust: 0.66, social_need: 0.66, energy: 0.68}

object_types:
  - slug: notice
    name: notice board
    portable: false
    senses: {sight: A paper is pinned to the notice board.}
  - slug: fiddle
    name: fiddle
    use: play the fiddle
    effects: {fun: 35}
    senses: {sight: A patched fiddle leans here., hearing: The fiddle's strings hum.}
  - slug: cards
    name: pack of cards
    use: lay out the cards
    effects: {fun: 25}
    senses: {sight: A dog-eared pack of cards lies here., touch: The cards are soft with handling.}

objects:
  - {type: notice, x: 21, y: 22, note: "The well is low. Bring your own bucket and wait your turn."}
  - {type: fiddle, x: 33, y: 22}
  - {type: cards, x: 24, y: 23}

# The rest sets stories going. docs/stories.md describes it.
# The party is no `gathering`, and the election waits until day 3, so that for two days only talk spreads either.
goods:
  - {slug: planks, name: a stack of planks, owner: anders, worth: 4}
  - {slug: pick, name: the pickaxe, owner: kofi, worth: 3}
  - {slug: debt-book, name: the debt book, owner: rufus, worth: 12}
  - {slug: sailcloth, name: a bolt of sailcloth, at: market, for_sale: true, worth: 4, day: 7}

secrets:
  - {slug: chalk, about: rufus, says: Rufus cuts his flour with chalk, clue: the gritty flour, shame: 0.9, suspected_by: [ned], days: 5}
  - {slug: pages, about: tilly, says: Tilly tears pages out of the debt book, clue: the missing pages, shame: 0.4, known_by: [leila], day: 4}
  - {slug: line, about: yuki, says: Yuki cut the washing line in the dark, clue: the cut washing line, shame: 0.5, suspected_by: [zora], day: 5}
  - {slug: patient, about: ishaan, says: Ishaan gave a patient the wrong dose, clue: why Ishaan left the city, suspected_by: [leila], day: 9}

debts:
  - {who: boris, to: rufus, water: 10, name: the seed debt, days: 4}
  - {who: dov, to: celia, water: 4, name: the borrowed water, day: 4}

projects:
  - {slug: shaft, name: the sixth shaft, place: workshop, tools: [pick], hours: 16, gives_water: 12, odds: 0.4, lasts: 14}
  - {slug: school, name: the schoolhouse, place: plaza, needs: [planks], hours: 16, helpers: 3, day: 3}
  - {slug: canal, name: the canal, place: fields, tools: [pick], hours: 24, helpers: 4, gives_water: 18, odds: 0.7, lasts: 12, day: 6}
  - {slug: fog-net, name: the fog machine, place: workshop, needs: [sailcloth], hours: 10, gives_water: 5, odds: 0.25, lasts: 8, day: 7}

laws:
  - {slug: open-well, name: an open well}
  - {slug: measure, name: a daily measure for each, ration: 3, fine: 2}
  - {slug: toll, name: a price on every extra bucket, ration: 3, toll: true}

election: {office: mayor, place: plaza, day: 3, days: 3, every: 10}

wants:
  - {who: samir, uncover: chalk, weight: 0.7, days: 5}
  - {who: otto, build: shaft, weight: 0.8, days: 7}
  - {who: ned, love: yuki, weight: 0.5, days: 7}
  - {who: esme, befriend: maud, weight: 0.4, days: 4}
  - {who: hugo, stand_for: open-well, weight: 0.9}
  - {who: greta, stand_for: measure, weight: 0.6}
  - {who: rufus, stand_for: toll, weight: 0.5, day: 4}
  - {who: tilly, build: school, weight: 0.8, days: 8}
  - {who: fern, befriend: amara, weight: 0.5, day: 3}
  - {who: jory, grudge: kofi, weight: 0.5, day: 3}
  - {who: rufus, uncover: pages, weight: 0.6}
  - {who: pilar, uncover: line, weight: 0.6}
  - {who: pilar, save: 10, weight: 0.5, day: 3}
  - {who: jory, own: debt-book, weight: 0.6, ruthless: true, day: 6}
  - {who: hugo, build: canal, weight: 0.8, days: 9}
  - {who: kenji, build: fog-net, weight: 0.6}
  - {who: maud, uncover: patient, weight: 0.6}
