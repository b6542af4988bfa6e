# The default town. docs/towns.md describes the format.
format: 1
slug: qcity
name: Q City
language: en
seed: 1

# Only the rules that differ from the defaults.
rules: {}

map: |
  TTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
  T......TT...TTT..TTT..T.T.TT.TT..T...T....TTTTTT
  TT................................T............T
  TT...T.................................T.....T.T
  TT.T...T........T...................T.....T...TT
  T.......................T.........T...*.T.....TT
  TTT.......*....*......*..............T....*.T.TT
  T...T.T..=======.**.=.*...**.=.*.........**...TT
  T........=.....===================.==.........TT
  T.T...*.==..............=.**.....===.*.**..T...T
  TT....**=...T.*.........=........=.............T
  TT...T..=..............===.......=.......T...T.T
  TT.T....==.............===.......=............TT
  TT.......=.............===.......=.............T
  TT.......==....*.###############.=.............T
  T.........=....*.###############.=.............T
  TT........=*.=...###############.=............TT
  T.........=**=***###############.===.**.*.=.*..T
  TT........=======###############===========....T
  TTT.**.=..=======###############=======........T
  TT.....====.....**#############*...............T
  TT.fff....=.....***###########***........T..T.TT
  T.........=..........**==**.........**.........T
  TT.ffffff.=ffffT....*..==..**....T....~~~~.....T
  T..f,,,,,,,,,,f........==...........~~~~~~~..TTT
  TT.f,,,,,,,,,,f........==.........*~~~~~~~~~..TT
  TT.f,,,,,,,,,,.........==.*........~~~~~~~~~..TT
  T..f,,,,,,,,,,f.*....*..=.**.......~~~~~~~~~...T
  TT.f,,,,,,,,,,f...=...=====...=..=..~~~~~~~...TT
  T..f,,,,,,,,,,f...=====...========...~~~~......T
  TT.ffffffffffff....................*.....*...TTT
  T................***...**...**.................T
  TTT............T...........T......T..........T.T
  TTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
places:
  - {slug: plaza, name: "the plaza", kind: plaza, x: 18, y: 14, w: 13, h: 8, door: [24, 20]}
  - {slug: well, name: "the well", kind: well, x: 23, y: 16, w: 3, h: 2, door: [24, 18]}
  - {slug: cafe, name: "the cafe", kind: cafe, x: 17, y: 10, w: 6, h: 4, door: [20, 14]}
  - {slug: market, name: "the market", kind: market, x: 26, y: 10, w: 6, h: 4, door: [28, 14]}
  - {slug: workshop, name: "the workshop", kind: workshop, x: 34, y: 13, w: 5, h: 4, door: [35, 17]}
  - {slug: fields, name: "the fields", kind: fields, x: 4, y: 24, w: 10, h: 6, door: [10, 24]}
  - {slug: grove, name: "the grove", kind: grove, x: 36, y: 4, w: 8, h: 6, door: [38, 8]}
  - {slug: home-mina, name: "Mina's house", kind: home, x: 18, y: 3, w: 4, h: 4, door: [20, 7]}
  - {slug: home-tomas, name: "Tomas's house", kind: home, x: 27, y: 3, w: 5, h: 4, door: [29, 7]}
  - {slug: home-wren, name: "Wren's house", kind: home, x: 11, y: 4, w: 4, h: 3, door: [12, 7]}
  - {slug: home-odile, name: "Odile's house", kind: home, x: 11, y: 12, w: 4, h: 4, door: [13, 16]}
  - {slug: home-liam, name: "Liam's house", kind: home, x: 4, y: 15, w: 5, h: 4, door: [7, 19]}
  - {slug: home-bea, name: "Bea's house", kind: home, x: 17, y: 25, w: 4, h: 3, door: [18, 28]}
  - {slug: home-idris, name: "Idris's house", kind: home, x: 28, y: 25, w: 4, h: 3, door: [30, 28]}
  - {slug: home-sora, name: "Sora's house", kind: home, x: 41, y: 14, w: 4, h: 3, door: [42, 17]}

residents:
  - slug: mina
    name: Mina
    role: cafe owner
    home: home-mina
    workplace: cafe
    biography: >-
      Mina runs the cafe and knows everyone's business. She is warm, chatty and cannot keep a secret. She washes
      far more than her share and feels guilty about it. She wants full tables, so she needs Liam's crops. She
      suspects Tomas of hoarding water.
    voice: Mina gushes, calls people dear, and asks nosy questions.
    look: {skin: "#e9b48a", hair: "#7a3324", hair_style: bun, shirt: "#e0655a", trousers: "#6b3f52", accessory: apron}
    baselines: {mood: 0.68, anxiety: 0.32, trust: 0.7, social_need: 0.8, energy: 0.68}
    regards: {liam: 20, wren: 25, tomas: -10, odile: -5}
    memories:
      - Half my tables stood empty at lunch yesterday.
      - The cafe's last sack of beans is nearly gone.

  - slug: liam
    name: Liam
    role: farmer
    home: home-liam
    workplace: fields
    biography: >-
      Liam has farmed the fields for thirty years and lost one harvest to drought. He is gruff, stubborn and
      quiet. He thinks crops come before baths, and resents Odile for counting his buckets. He is secretly fond
      of Mina and will never say so.
    voice: Liam is blunt and grumpy, and uses very few words.
    look: {skin: "#d99a6c", hair: "#6e5a48", hair_style: short, shirt: "#5f8a48", trousers: "#4a5a86", accessory: straw_hat}
    baselines: {mood: 0.52, anxiety: 0.4, trust: 0.52, social_need: 0.25, energy: 0.66}
    regards: {mina: 35, odile: -25, bea: 10, tomas: -15}
    memories:
      - The beans in the east row are turning yellow for lack of water.

  - slug: sora
    name: Sora
    role: tinkerer
    home: home-sora
    workplace: workshop
    biography: >-
      Sora mends things in the workshop and is building a pump to reach deeper water. She is shy, curious and
      clever, and forgets to eat. She needs a copper pipe that Tomas will only sell for water. She longs for
      Odile to take her idea seriously.
    voice: Sora is hesitant and apologetic, until she talks about gears and valves.
    look: {skin: "#f3cfa8", hair: "#2c2a3f", hair_style: bob, shirt: "#3fa39b", trousers: "#54485c", accessory: goggles}
    baselines: {mood: 0.6, anxiety: 0.42, trust: 0.62, social_need: 0.3, energy: 0.58}
    regards: {idris: 25, odile: 10, tomas: -10}
    memories:
      - My pump lifted one cup of water yesterday before its valve cracked.

  - slug: odile
    name: Odile
    role: keeper of the well
    home: home-odile
    workplace: well
    biography: >-
      Odile, a retired judge, keeps the ledger of the well and counts every bucket. She is stern, proud and
      fair. She wants strict rations for all, farmers included. She thinks Tomas is a crook and means to stop
      him becoming mayor. She is lonelier than she admits.
    voice: Odile is formal and dry, and scolds people about rules.
    look: {skin: "#8a573a", hair: "#e3dfe6", hair_style: bun, shirt: "#6c4f9e", trousers: "#3a3350", accessory: glasses}
    baselines: {mood: 0.56, anxiety: 0.38, trust: 0.46, social_need: 0.48, energy: 0.5}
    regards: {tomas: -35, liam: -10, idris: 20, wren: 10}
    memories:
      - Twelve buckets of water are missing from the well's ledger this week.

  - slug: tomas
    name: Tomas
    role: market trader
    home: home-tomas
    workplace: market
    biography: >-
      Tomas trades at the market and wants to be mayor. He is charming, vain and greedy. He grew up poor, and
      takes all the water he can so as never to beg again. He flatters anyone with a vote, opposes Odile's
      rations, and denies hoarding anything.
    voice: Tomas is smooth and boastful, calls people my friend, and always offers a deal.
    look: {skin: "#c48a5a", hair: "#2a1f24", hair_style: slick, shirt: "#e2aa35", trousers: "#52334a", accessory: moustache}
    baselines: {mood: 0.68, anxiety: 0.3, trust: 0.5, social_need: 0.7, energy: 0.66}
    regards: {odile: -25, wren: 15, mina: 10, bea: -10}
    memories:
      - In the city a bucket of clean water now sells for a day's wage.

  - slug: bea
    name: Bea
    role: farmhand
    home: home-bea
    workplace: fields
    biography: >-
      Bea works in Liam's fields and wants a plot of her own. She is hot-tempered, loyal and generous, and gives
      her water to anyone thirsty. She cannot stand Tomas, who cheated her mother. She thinks Odile's rules only
      ever hurt the people who work.
    voice: Bea is loud, sarcastic and quick to pick a fight.
    look: {skin: "#f2c09a", hair: "#d9542b", hair_style: braids, shirt: "#f0e2c0", trousers: "#3f6fb0", accessory: overalls}
    baselines: {mood: 0.58, anxiety: 0.34, trust: 0.56, social_need: 0.6, energy: 0.8}
    regards: {tomas: -45, liam: 20, odile: -15, wren: 15}
    memories:
      - Tomas offered to sell me a bucket of the town's own water.

  - slug: idris
    name: Idris
    role: retired sailor
    home: home-idris
    workplace: grove
    biography: >-
      Idris sailed for forty years and now tends the grove. He is dreamy, calm and playful, and tells tall
      tales. He swears a spring lies under the old oak, and nobody believes him. He wants the neighbours to stop
      quarrelling, and would like to make Odile laugh.
    voice: Idris is gentle and teasing, and compares everything to ships and the sea.
    look: {skin: "#6b4330", hair: "#e8e6e0", hair_style: short, shirt: "#34558f", trousers: "#c9bd9f", accessory: sailor_cap}
    baselines: {mood: 0.7, anxiety: 0.28, trust: 0.72, social_need: 0.55, energy: 0.42}
    regards: {odile: 30, sora: 25}
    memories:
      - The ground under the old oak in the grove was damp at dawn, though it had not rained.

  - slug: wren
    name: Wren
    role: reporter
    home: home-wren
    workplace: plaza
    biography: >-
      Wren came from the city a month ago and writes the town's news. She is anxious, eager and nosy, and badly
      wants to belong. She wants to find out who is draining the well, but Tomas is her landlord and she owes
      him rent. She fears making enemies.
    voice: Wren is nervous and breathless, and keeps asking questions.
    look: {skin: "#f6d7bd", hair: "#e3bb5c", hair_style: curly, shirt: "#8fb8de", trousers: "#6a5140", accessory: scarf}
    baselines: {mood: 0.58, anxiety: 0.52, trust: 0.64, social_need: 0.66, energy: 0.62}
    regards: {mina: 25, tomas: 5, bea: 10}
    memories:
      - Tomas said he would forget my rent if I wrote something nice about him.

object_types:
  - slug: notice
    name: notice board
    portable: false
    senses: {sight: A paper is pinned to the notice board.}
  - slug: fiddle
    name: fiddle
    use: play the fiddle
    effects: {fun: 35}
    senses: {sight: A scuffed fiddle lies here., hearing: The fiddle's strings hum., touch: The fiddle is smooth with use.}
  - slug: lantern
    name: lantern
    use: sit by the lantern
    effects: {fun: 10, energy: 5}
    senses: {sight: A brass lantern glows., touch: The lantern's handle is dented., warmth: The lantern gives a little heat.}
  - slug: ball
    name: ball
    use: kick the ball
    effects: {fun: 30, energy: -5}
    senses: {sight: A red ball sits in the dust., touch: The ball is a little soft.}
  - slug: book
    name: book
    use: leaf through the book
    effects: {fun: 25}
    senses: {sight: Someone has left a book out., touch: The book's pages are swollen with damp.}
  - slug: kite
    name: kite
    use: fly the kite
    effects: {fun: 40}
    senses: {sight: A paper kite lies tangled in its string., hearing: The kite's tail rustles.}
  - slug: flowers
    name: bunch of mint
    use: chew a sprig of mint
    effects: {fun: 8, thirst: 4}
    senses: {sight: A bunch of wild mint is in flower., taste: The mint is cool and sharp.}

objects:
  - {type: notice, x: 19, y: 19, note: "The well is a third full. Take only what you need. By order of Odile."}
  - {type: fiddle, x: 29, y: 19}
  - {type: book, x: 39, y: 7}
  - {type: lantern, x: 33, y: 17}

# The rest sets stories going. docs/stories.md describes it.
goods:
  - {slug: barrel, name: a barrel of water, owner: tomas, water: 12, hidden_at: market}
  - {slug: pipe, name: the copper pipe, owner: tomas, worth: 5}
  - {slug: spade, name: the spade, owner: liam, worth: 3}
  - {slug: seeds, name: a sack of seed corn, at: market, for_sale: true, worth: 4, day: 8}

secrets:
  - {slug: hoard, about: tomas, hides: barrel, clue: the missing water, suspected_by: [mina], days: 3}
  - {slug: verdict, about: odile, says: Odile once jailed an innocent man, clue: why Odile left the bench, suspected_by: [tomas], day: 12}

debts:
  - {who: wren, to: tomas, water: 12, name: the rent, days: 3}

projects:
  - {slug: pump, name: the pump, place: workshop, needs: [pipe], hours: 16, helpers: 1, gives_water: 7, odds: 0.85, lasts: 8}
  - {slug: spring, name: the spring under the oak, place: grove, tools: [spade], hours: 19, helpers: 2, gives_water: 6, odds: 0.6, lasts: 12}
  - {slug: plot, name: a vegetable plot, place: fields, needs: [seeds], water: 3, hours: 10, helpers: 1, gives_meals: 3, lasts: 10, day: 8}

laws:
  - {slug: rations, name: strict rations, ration: 3, fine: 2}
  - {slug: free-water, name: free water for all}
  - {slug: toll, name: a price on extra water, ration: 3, toll: true}

election: {office: mayor, place: plaza, days: 4, every: 7}

gatherings:
  - {slug: supper, name: the supper party, host: mina, place: cafe, days: 1, hour: 19}

wants:
  - {who: tomas, stand_for: free-water, weight: 0.9}
  - {who: odile, stand_for: rations, weight: 0.6}
  - {who: odile, uncover: hoard, weight: 0.7, days: 4}
  - {who: wren, uncover: hoard, weight: 0.4, days: 4}
  - {who: sora, build: pump, weight: 0.8, days: 6}
  - {who: idris, build: spring, weight: 0.6, days: 7}
  - {who: liam, love: mina, weight: 0.5, days: 6}
  - {who: bea, grudge: tomas, weight: 0.6, days: 5}
  - {who: idris, befriend: odile, weight: 0.4, day: 3}
  - {who: bea, build: plot, weight: 0.7, day: 8}
  - {who: wren, uncover: verdict, weight: 0.6, day: 12}
