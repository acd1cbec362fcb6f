export const people = { 'release-manager': { slack: 'U012AB3CD' } };
