# bash completion for dumpsleuth. With nothing to offer, bash completes file names.
_dumpsleuth() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local command=${COMP_WORDS[1]} options formats offers
  # bash makes three words of --format=json.
  [[ $word == = ]] && word=
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

  case $command in
    capture)
      options='--dumps --interval --timeout --heap --keep-heap --heap-dir --fail-on -v --verbose' ;;
    watch)
      options='--timeout --interval' ;;
    analyze)
      options='--format --fail-on -v --verbose'
      formats='text json markdown html dot' ;;
    batch)
      options='--format --fail-on --baseline --write-baseline -j --jobs -v --verbose'
      formats='text json markdown html junit' ;;
    threads)
      options='--format --name --frame --state --idle --dump'
      formats='text json folded' ;;
    heap)
      options='--format -n --limit'
      formats='text json'
      [[ ${COMP_WORDS[2]-} == histogram ]] && options+=' --filter'
      [[ ${COMP_WORDS[2]-} == retained ]] && options+=' --by --compare'
      [[ ${COMP_WORDS[2]-} == inspect ]] && options+=' -d --depth --show-secrets' ;;
    mat-queries)
      options='--library --holder-class --holder-field --heap' ;;
  esac

  if ((COMP_CWORD == 1)); then
    offers='capture watch analyze extract batch threads heap mat-queries'
    [[ $word == -* ]] && offers='--help --version'
  elif [[ $command == heap ]] && ((COMP_CWORD == 2)); then
    offers='histogram inspect referrers path retained waste'
  else
    case $previous in
      --format) offers=$formats ;;
      --by) offers='object owner loader thread' ;;
      --fail-on) offers='error warning never' ;;
      --library) offers='all jedis3 jedis4 jedis4-cluster pool2' ;;
      *) [[ $word == -* ]] && offers="$options -o --output --help" ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "${offers-}" -- "$word")
}

complete -o default -F _dumpsleuth dumpsleuth
