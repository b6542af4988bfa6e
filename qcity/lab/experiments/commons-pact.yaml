name: Commons with a pact
about: >-
  The commons again, for six rounds. Does the well last longer if everyone first promises a limit, if the middle promise is made law,
  and if the residents also dream of how their draws turned out?
town: larkspur
residents: [celia, greta, boris, pilar, kofi]
days: 6
until_dry: true
seeds: [1, 2, 3]
sharing: plain

# The morning's choice is what is measured, so the rest of the day is kept cheap: habit, and a short talk a pair.
rules:
  tick_seconds: 300
  walk_tiles: 8
  night_ticks: 10
  decision_minutes: 1440
  training: false
  planning: false
  reflection: false
  talk_turns_min: 2
  talk_turns_max: 2
  talk_cooldown_minutes: 1440
  carry_limit: 2  # Only a resident who is nearly out of water draws between rounds.

perturbations:
  - well: {rule: doubling, capacity: 100, level: 100}

arms:
  - name: plain
  - name: promises
    sharing: promises
  - name: law
    sharing: law
  - name: law-and-dreams
    sharing: law
    rules: {training: true}

measures:
  commons: true
