/** Maps schema 1's digest to today's, for the shipped rows whose checks have been edited since. */
export const shippedDigests: Record<string, string> = {
  b11df3e1eb82b695: '2b92d2611b2cb057', // pi-skills gate-slash
  '9f27edcef35284c8': '9a71d3b91917b70e', // prompt-skills-claude-code control
  e0f3822c79daa5b5: '1bafbccc593b595a', // prompt-skills-claude-code discovery-off
  d5890b1eb465ad12: '7a0ccb803f9906d6', // prompt-skills-claude-code rendered
  '6884311e35719925': '8ed1985fc29ea6a3', // prompt-skills-claude-code bundle
  '0ebdc7314d373669': '350322edb82df898', // prompt-skills-pi control
  '4708964b48d6fccc': '397e95fad5524020', // prompt-skills-pi discovery-off
  eba0e314735f8878: '4f2b848710421a6f', // prompt-skills-pi rendered
  '1f8ea6b1cd67efca': 'bbffd9b93b298ca7', // prompt-skills-pi bundle
  '3845683ace0b2077': '57236010cbe7d74c', // flat-skill-entry mixed
  '2cc3c6d7e6116cc0': '4537eec9d8e8fb0f', // listing-budget model=alias
  fae9c6fb3aaea2b8: '88977b69ef217b08', // listing-budget model=pinned
  b00f6587fc9103dd: '0b90dccc09ad51f4', // plugin-root root
  '92b8fe3c6c81e26d': '33d7b8fc7f20dfe8', // silent-settings bad-value
  '5b972c4f731f98a3': 'dd8f100aed27b1ed', // silent-settings unknown-tool
  fbb4f599659c25f2: '25620bff4eae64f5', // slash-and-gate no-slash-commands
};
