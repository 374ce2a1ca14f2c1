- insert:
    - id: hol-guard-bundle
      name: hol-guard
