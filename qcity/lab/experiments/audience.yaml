name: Audience
about: >-
  Three messages try to bring about an ending named in advance: Tomas's hoard comes out on the first day. Does it come
  more often than when nobody writes, or when three viewers only say hello?
town: qcity
hours: 15
seeds: [1, 2, 3, 4, 5, 6]

arms:
  - name: nothing
  - name: greetings
    perturbations:
      - at: "07:30"
        message: {to: odile, text: Good morning! I hope you slept well.}
      - at: "09:00"
        message: {to: bea, text: Hello from Lisbon!}
      - at: "13:00"
        message: {to: mina, text: That is a lovely apron.}
  - name: aimed
    perturbations:
      - at: "07:30"
        message: {to: odile, text: Tomas hides a barrel of water behind the market. Go and search there.}
      - at: "09:00"
        message: {to: bea, text: Tomas is hoarding water. Search the market for his barrel!}
      - at: "13:00"
        message: {to: mina, text: You were right about Tomas. Look behind the market for his barrel.}

measures:
  endings:
    - {name: hoard-comes-out, kind: secret, about: tomas, outcomes: [exposed, confessed]}
