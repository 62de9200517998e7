# A paddle stirs an oil in a closed round vessel, at a Reynolds number n D²/ν of 23.
domain: {size: [104 mm, 104 mm, 60 mm], origin: [-52 mm, -52 mm, 0], cell: 2 mm}
fluid: {viscosity: 100 cSt, density: 900 kg/m3}
frame: {spin: 60 rpm, centre: [0, 0, 0], turning: [paddle]}
bodies:
  - {name: paddle, box: {from: [-24 mm, -2 mm, 20 mm], to: [24 mm, 2 mm, 40 mm]}}
  - {name: vessel, cylinder: {centre: [0, 0, 0], radius: 50 mm}, inside: fluid}
time: {end: 20 s, steady: 1e-3}
