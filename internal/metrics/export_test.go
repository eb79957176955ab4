package metrics

const BacklogQuery = backlogQuery
