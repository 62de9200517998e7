# Case 3D-1Z of Schäfer and Turek (1996): steady flow past a cylinder across a square duct, at Re 20.
name: Cylinder in a duct, Re 20
domain: {size: [2.5 m, 0.41 m, 0.41 m], cells: 750}
fluid: {viscosity: 1e-3 m2/s}
faces:
  x-: {type: inlet, velocity: [0.2 m/s, 0, 0], profile: parabolic, ramp: 1 s}
  x+: outlet
bodies:
  - cylinder: {centre: [0.5, 0.2, 0], diameter: 0.1, axis: z}
time: {end: 30 s, steady: 2e-4}
probes: {front: [0.45, 0.2, 0.205], back: [0.55, 0.2, 0.205]}
