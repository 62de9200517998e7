# De Vahl Davis's heated square cavity, at Ra = 10⁵ and Pr = 0.71. His mean Nusselt number is 4.519.
# Gravity is Ra × 0.71e-6, so --set heat.gravity.1=-0.71 gives Ra = 10⁶.
domain: {size: [1 m, 1 m], cells: 96}
fluid: {viscosity: 0.71e-3 m2/s}
heat: {conductivity: 1e-3, capacity: 1, initial: 300 K, expansion: 1, gravity: [0, -0.071]}
faces:
  x-: {type: wall, temperature: 300.5 K}
  x+: {type: wall, temperature: 299.5 K}
time: {end: 2000 s, steady: 1e-4}
