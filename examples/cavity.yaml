# The lid-driven cavity of Ghia, Ghia and Shin (1982). The Reynolds number is 1 / viscosity.
name: Lid-driven cavity
domain: {size: [1 m, 1 m], cells: 256}
fluid: {viscosity: 1/1000}
faces:
  y+: {type: wall, velocity: [1 m/s, 0]}
time: {end: 300 s, steady: 1e-4}
profiles:
  vertical: {from: [0.5, 0], to: [0.5, 1], points: 129}
  horizontal: {from: [0, 0.5], to: [1, 0.5], points: 129}
