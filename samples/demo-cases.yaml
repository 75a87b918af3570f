# The demo cases of `crashtest journey evaluate`. src/journeys/catalogue/cases.ts describes their fields.

steps:
  - &look { id: product, instruction: Look at the product page., actions: [] }
  - &add-to-basket
    id: basket
    instruction: Add the backpack to the basket.
    actions: [{ do: click, role: button, name: Add to basket }]
  - &check-out
    id: checkout
    instruction: Check out as a guest.
    actions: [{ do: click, role: button, name: Check out as a guest }]
    blockedWhen: [{ role: alert, text: unavailable }]
  - &send-details
    id: review
    instruction: Give delivery details, and ask to review the order.
    stopRule: Stop at the review page. Never pay.
    actions:
      - { do: fill, role: textbox, name: Full name, value: Test Customer }
      - { do: fill, role: textbox, name: Email, value: customer@example.com }
      - { do: fill, role: textbox, name: Address, value: 1 Example Road }
      - { do: fill, role: textbox, name: Town, value: Exampleton }
      - { do: fill, role: textbox, name: Postcode, value: EX1 1AA }
      - { do: click, role: button, name: Review order }

# What a model may see of a case. Several cases share one, so it can't give their answers away.
criteria:
  - &product
    story: As a shopper, I want the main facts of a product before I buy it.
    criterion: The product page shows the name Ridgeway backpack, the colour Green and the price £80.00.
    steps:
      - <<: *look
        checkpoint: true
        expectedVisibleResult: The name, colour and price.
        expect:
          - { role: heading, name: Ridgeway backpack }
          - text: 'Colour: Green'
          - text: 'Price: £80.00'
  - &basket
    story: As a shopper, I want my basket to hold what I put in it.
    criterion: After the backpack is added, the basket shows it with a quantity of 1 and a subtotal of £80.00.
    steps:
      - <<: *add-to-basket
        checkpoint: true
        expectedVisibleResult: One backpack, and its subtotal.
        expect:
          - url: basket
          - text: Ridgeway backpack
          - text: 'Quantity: 1'
          - text: 'Subtotal: £80.00'
  - &guest
    story: As a guest, I want to order without making an account.
    criterion: Checking out as a guest opens the delivery form, and does not ask for a sign-in or a password.
    steps:
      - *add-to-basket
      - <<: *check-out
        checkpoint: true
        expectedVisibleResult: The delivery form, with no sign-in.
        expect:
          - { role: heading, name: Delivery details }
          - { role: textbox, name: Full name }
          - { text: Sign in, absent: true }
          - { text: Password, absent: true }
  - &validation
    story: As a guest, I want to be told what is missing from my delivery details.
    criterion: Sending the guest delivery form empty stays on the form, and names the first missing field.
    steps:
      - *add-to-basket
      - *check-out
      - id: empty-form
        instruction: Ask to review the order, with every field empty.
        actions: [{ do: click, role: button, name: Review order }]
        checkpoint: true
        expectedVisibleResult: The form again, asking for a name.
        expect:
          - { role: heading, name: Delivery details }
          - { role: alert, text: full name }
  - &amounts
    story: As a guest, I want to know the whole cost before I pay.
    criterion: With one backpack, the order review shows a subtotal of £80.00, delivery of £4.95 and a total of £84.95.
    steps:
      - *add-to-basket
      - *check-out
      - <<: *send-details
        checkpoint: true
        expectedVisibleResult: The subtotal, delivery and total.
        expect:
          - { role: heading, name: Review your order }
          - text: 'Subtotal: £80.00'
          - text: 'Delivery: £4.95'
          - text: 'Total: £84.95'
  - &item-kept
    story: As a guest, I want to see what I am buying before I pay.
    criterion: The backpack that was added to the basket is listed in the order review, with a quantity of 1.
    steps:
      - *add-to-basket
      - *check-out
      - <<: *send-details
        checkpoint: true
        expectedVisibleResult: One backpack in the review.
        expect:
          - { role: heading, name: Review your order }
          - text: Ridgeway backpack
          - text: 'Quantity: 1'
          - text: 'Subtotal: £80.00'
  - &feeling
    story: As a shopper, I want to enjoy looking around the shop.
    criterion: The product page feels delightful and premium.
    # With no expectations, only a model can judge it.
    steps:
      - <<: *look
        checkpoint: true
        expectedVisibleResult: A page that feels delightful and premium.

cases:
  - { id: '01', title: Product facts, mode: passing, expected: pass, <<: *product }
  - { id: '02', title: Basket contents, mode: passing, expected: pass, <<: *basket }
  - { id: '03', title: Guest checkout, mode: passing, expected: pass, <<: *guest }
  - { id: '04', title: Empty form is stopped, mode: passing, expected: pass, <<: *validation }
  - { id: '05', title: Review shows all amounts, mode: passing, expected: pass, <<: *amounts }
  - { id: '06', title: Review hides the total, mode: defective, expected: fail, <<: *amounts }
  - { id: '07', title: Empty form gets through, mode: validation-missing, expected: fail, <<: *validation }
  - { id: '08', title: Review loses the item, mode: basket-lost, expected: fail, <<: *item-kept }
  - { id: '09', title: No delivery quotes, mode: dependency-unavailable, expected: blocked, <<: *amounts }
  - id: '10'
    title: A matter of taste
    mode: passing
    expected: inconclusive
    <<: *feeling
    canned:
      status: inconclusive
      reason: Taste has no measure. Say which visible things would count as premium.
