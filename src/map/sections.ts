/** The four sections of a family: the usual heading of each, and others that maps use in its place. */
const HEADINGS = {
  'Sub-features': { usual: /^sub\W?features?\b/i, other: /^(?:behaviou?rs|capabilities|feature ids)$/i },
  'How to get to it': {
    usual: /^how\s+to\s+(?:get|reach)\b/i,
    other: /^(?:getting (?:there|to it)|how to (?:access|open|find) it|entry points?|reach(?:ing)? it)\b/i,
  },
  'Driving it': {
    usual: /^driving\b/i,
    other: /^(?:how to drive|drive(?:$| it| with| via| through| recipe|\s*[(:]))/i,
  },
  Gotchas: { usual: /^gotchas?\b/i, other: /^(?:pitfalls|caveats|traps|known (?:issues|gaps|traps))\b/i },
};

export type SectionName = keyof typeof HEADINGS;

export const SECTION_NAMES = Object.keys(HEADINGS) as SectionName[];

/** Which section a heading opens, in the usual words or in others. */
export function sectionNamed(heading: string): SectionName | undefined {
  return usualSectionNamed(heading) ?? SECTION_NAMES.find((name) => HEADINGS[name].other.test(wordsOf(heading)));
}

export function usualSectionNamed(heading: string): SectionName | undefined {
  return SECTION_NAMES.find((name) => HEADINGS[name].usual.test(wordsOf(heading)));
}

/** Without a number or an emoji in front. */
function wordsOf(heading: string): string {
  return heading.replace(/^\W*(?:\d\W+)?/, '').trim();
}
