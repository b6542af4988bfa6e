# 하늘마을: a small town that thinks and speaks in Korean. docs/towns.md describes the format.
# It needs a model that writes Korean, such as the gpu profile's.
format: 1
slug: hanul
name: 하늘마을
language: ko
# The abuse classifier reads only English, so staff review what viewers write here.
moderation: review
seed: 7

rules:
  # Korean takes more tokens than English.
  prompt_tokens: 900

map: |
  TTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
  TT...T......TT.....T....T....TTT
  T.........................T....T
  T.......................T...*.TT
  T..........................*...T
  T.*......*.......*......*....T.T
  T....=......=.......=....**....T
  T...=======================....T
  TT.....*.....#######....=......T
  T...........#########...=......T
  T...........#########...=......T
  T...........#########...=.....TT
  T...........#########...=......T
  T...========#########========..T
  T......=.....#######.*.........T
  T.fffff=fff...*.=.*.....~~~~...T
  T.f,,,,,,,f.....=......~~~~~~..T
  T.f,,,,,,,f.T...=......~~~~~~.TT
  T.f,,,,,,,f.....=...*...~~~~...T
  T.fffffffff..*..=..T..........TT
  TTT......T..TT....TTT...T...TTTT
  TTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
places:
  - {slug: plaza, name: 마을 마당, kind: plaza, x: 12, y: 8, w: 9, h: 7, door: [16, 13]}
  - {slug: well, name: 우물, kind: well, x: 15, y: 9, w: 3, h: 2, door: [16, 11]}
  - {slug: cafe, name: 국숫집, kind: cafe, x: 4, y: 9, w: 6, h: 4, door: [7, 13]}
  - {slug: workshop, name: 공방, kind: workshop, x: 25, y: 9, w: 5, h: 4, door: [26, 13]}
  - {slug: fields, name: 배추밭, kind: fields, x: 3, y: 16, w: 7, h: 3, door: [7, 16]}
  - {slug: grove, name: 벚나무 숲, kind: grove, x: 24, y: 2, w: 6, h: 5, door: [26, 6]}
  - {slug: home-sunja, name: 순자네 집, kind: home, x: 3, y: 3, w: 4, h: 3, door: [5, 6]}
  - {slug: home-mansu, name: 만수네 집, kind: home, x: 10, y: 2, w: 5, h: 4, door: [12, 6]}
  - {slug: home-jiho, name: 지호네 집, kind: home, x: 19, y: 3, w: 4, h: 3, door: [20, 6]}

residents:
  - slug: sunja
    name: 순자
    role: 국숫집 주인
    home: home-sunja
    workplace: cafe
    biography: >-
      순자는 삼십 년째 국숫집을 한다. 다정하고 수다스러워서 비밀을 오래 지키지 못한다. 육수를 내느라 물을 많이 쓰고,
      그 일로 만수와 자주 다툰다. 조카 유나가 서울로 돌아가지 않기를 바란다.
    voice: 순자는 정이 넘치는 반말을 쓰고, 누구에게나 밥은 먹었는지 묻는다.
    look: {skin: "#f0c49c", hair: "#4a3028", hair_style: curly, shirt: "#e28aa8", trousers: "#7a4450", accessory: apron}
    baselines: {mood: 0.68, anxiety: 0.32, trust: 0.7, social_need: 0.78, energy: 0.64}
    regards: {yuna: 40, jiho: 15, mansu: -10}
    memories:
      - 요즘 국숫집에 손님이 뜸하다.

  - slug: mansu
    name: 만수
    role: 농부
    home: home-mansu
    workplace: fields
    biography: >-
      만수는 평생 배추밭을 일군 농부다. 과묵하고 무뚝뚝하며 고집이 세다. 가뭄으로 한 해 농사를 망친 뒤로 물은 밭이
      먼저라고 믿는다. 순자의 국수를 좋아하지만 칭찬한 적은 한 번도 없다.
    voice: 만수는 퉁명스럽게 몇 마디만 한다.
    look: {skin: "#dfa878", hair: "#d8d4dc", hair_style: short, shirt: "#62a050", trousers: "#6a5140", accessory: straw_hat}
    baselines: {mood: 0.54, anxiety: 0.4, trust: 0.55, social_need: 0.28, energy: 0.66}
    regards: {sunja: 20, jiho: -20, yuna: -10}
    memories:
      - 물이 모자라 배춧잎이 누렇게 뜨고 있다.

  - slug: jiho
    name: 지호
    role: 도예가
    home: home-jiho
    workplace: workshop
    biography: >-
      지호는 공방에서 옹기를 굽는 젊은 도예가다. 수줍고 호기심이 많다. 빗물을 받을 큰 항아리를 만들고 싶지만, 흙을
      반죽하려면 먼저 물이 든다. 밤마다 몰래 물을 긷는 것이 들킬까 봐 걱정한다.
    voice: 지호는 머뭇거리며 존댓말을 하다가, 흙 이야기가 나오면 말이 빨라진다.
    look: {skin: "#f3cfa8", hair: "#2c2a3f", hair_style: spiky, shirt: "#3fa39b", trousers: "#4a5a86", accessory: overalls}
    baselines: {mood: 0.6, anxiety: 0.46, trust: 0.62, social_need: 0.4, energy: 0.58}
    regards: {yuna: 30, sunja: 15, mansu: -5}
    memories:
      - 어제 구운 항아리는 가마에서 꺼내자마자 금이 갔다.

  - slug: yuna
    name: 유나
    role: 새 이장
    home: home-sunja
    workplace: well
    biography: >-
      유나는 서울에서 회계사로 일하다 이모 순자의 집에 내려와 이장을 맡았다. 부지런하고 깐깐하며 다혈질이다. 집집마다
      물을 똑같이 나누자고 주장하고, 장부에서 사라지는 물의 행방을 꼭 밝히려 한다.
    voice: 유나는 또박또박 존댓말을 쓰고, 숫자를 들이대며 따진다.
    look: {skin: "#f6d7bd", hair: "#2a1f24", hair_style: ponytail, shirt: "#e8c44e", trousers: "#3a3350", accessory: glasses}
    baselines: {mood: 0.6, anxiety: 0.38, trust: 0.55, social_need: 0.56, energy: 0.74}
    regards: {sunja: 25, jiho: 15, mansu: -25}
    memories:
      - 이번 주 우물 장부에서 물 아홉 동이가 빈다.

object_types:
  - slug: notice
    name: 게시판
    portable: false
    senses: {sight: 게시판에 종이 한 장이 붙어 있다.}
  - slug: kite
    name: 방패연
    use: 방패연 날리기
    effects: {fun: 40}
    senses: {sight: 방패연이 연줄에 감긴 채 놓여 있다., hearing: 연 종이가 바스락거린다.}
  - slug: lantern
    name: 청사초롱
    use: 청사초롱 곁에 앉아 쉬기
    effects: {fun: 10, energy: 5}
    senses: {sight: 청사초롱이 은은하게 빛난다., warmth: 초롱에서 온기가 느껴진다.}
  - slug: radio
    name: 라디오
    use: 라디오 듣기
    effects: {fun: 25}
    senses: {sight: 낡은 라디오가 놓여 있다., hearing: 라디오에서 옛 노래가 흘러나온다.}

objects:
  - {type: notice, x: 13, y: 12, note: 우물물이 삼분의 일밖에 남지 않았습니다. 아껴 씁시다. 이장 유나}
  - {type: kite, x: 27, y: 5}
  - {type: radio, x: 9, y: 13}

# The rest sets stories going. docs/stories.md describes it.
goods:
  - {slug: jar, name: 물독, owner: jiho, water: 9, hidden_at: workshop}
  - {slug: straw, name: 볏짚 한 단, owner: mansu, worth: 3}
  - {slug: hoe, name: 괭이, owner: sunja, worth: 2}
  - {slug: chilli, name: 고춧가루 한 포대, at: plaza, for_sale: true, worth: 4, day: 5}

secrets:
  - {slug: night-water, about: jiho, hides: jar, clue: 사라진 우물물, suspected_by: [sunja], days: 4}
  - slug: ticket
    about: yuna
    says: 유나 씨가 서울로 돌아갈 기차표를 몰래 끊었다
    clue: 서울에서 온 편지
    shame: 0.4
    suspected_by: [jiho]
    day: 4

debts:
  - {who: sunja, to: mansu, water: 5, name: 밀린 배춧값, days: 3}

projects:
  - {slug: rain-jar, name: 빗물 항아리, place: workshop, needs: [straw], water: 2, hours: 10, helpers: 1, gives_water: 3, lasts: 10}
  - {slug: ditch, name: 밭도랑, place: fields, tools: [hoe], hours: 12, helpers: 1, gives_water: 2, odds: 0.7, lasts: 12, day: 3}
  - {slug: kimchi, name: 김장 김치, place: cafe, needs: [chilli], water: 2, hours: 8, helpers: 2, gives_meals: 2, day: 5}

laws:
  - {slug: equal-shares, name: 똑같이 나누는 배급제, ration: 3, fine: 2}
  - {slug: as-needed, name: 필요한 만큼 긷는 자유}

election: {office: 이장, place: plaza, day: 6, days: 3, every: 10}

gatherings:
  - {slug: feast, name: 국수 잔치, host: sunja, place: cafe, days: 1, hour: 19}

wants:
  - {who: yuna, uncover: night-water, weight: 0.8, days: 4}
  - {who: jiho, build: rain-jar, weight: 0.8}
  - {who: jiho, love: yuna, weight: 0.4, days: 7}
  - {who: mansu, befriend: sunja, weight: 0.4, days: 5}
  - {who: mansu, build: ditch, weight: 0.7}
  - {who: sunja, uncover: ticket, weight: 0.8}
  - {who: sunja, build: kimchi, weight: 0.7}
  - {who: yuna, stand_for: equal-shares, weight: 0.8}
  - {who: mansu, stand_for: as-needed, weight: 0.7}
