# Which sensor's errors are closest to the standard normal that the filter assumes?
# field.csv is synthetic: 300 draws from a Laplace distribution.
only: own
problems:
  sensors:
    arms:
      old: {scipy: norm, args: [0, $spread]}
      field: {file: field.csv, column: error}
    minimize: {reward: KS, target: {scipy: norm}}
    sweeps:
      spread: [1.1, 1.2, 2.5]
    methods: [elimination, evidence]
    delta: [0.1, 0.01]
    runs: 25
