export const people = { 'release-manager': { github: 'octocat' } };
