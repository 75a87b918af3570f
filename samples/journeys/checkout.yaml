# For the demo shop: `crashtest journey shop --port 4180`
version: 1
url: http://127.0.0.1:4180/
story: As a guest, I want to know the whole cost before I pay.
criterion: The order review shows a subtotal of £80.00, delivery of £4.95 and a total of £84.95.
objective: Reach the order review with one backpack, and read its amounts.
steps:
  - id: basket
    instruction: Add the backpack to the basket.
    actions:
      - { do: click, role: button, name: Add to basket }
  - id: checkout
    instruction: Check out as a guest.
    actions:
      - { do: click, role: button, name: Check out as a guest }
    blockedWhen:
      - { role: alert, text: unavailable }
  - id: review
    instruction: Give delivery details, and ask to review the order.
    actions:
      - { do: fill, role: textbox, name: Full name, value: Test Customer }
      - { do: fill, role: textbox, name: Email, value: customer@example.com }
      - { do: fill, role: textbox, name: Address, value: 1 Example Road }
      - { do: fill, role: textbox, name: Town, value: Exampleton }
      - { do: fill, role: textbox, name: Postcode, value: EX1 1AA }
      - { do: click, role: button, name: Review order }
    checkpoint: true
    expect:
      - { role: heading, name: Review your order }
      - text: 'Subtotal: £80.00'
      - text: 'Delivery: £4.95'
      - text: 'Total: £84.95'
