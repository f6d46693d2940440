version: 1
dialect: amqp
layout: rhea

schema:
  color: string
  weight: number
  region: string
  price: number?
  qty: number?
  tier: string?

params:
  bigOrder: 1000

filters:
  heavyRed: color = 'red' AND weight > 3
  fromEurope: region LIKE 'eu-%' AND p.subject <> 'order.cancelled'
  bigOrder: price * qty >= @bigOrder
  needsCare: h.priority > 6 OR tier IN ('gold', 'platinum')
